"""Turn `-` on boolean arrays into `~` and `^`.

NumPy once took `-mask` for "not", and the difference of two masks for "exclusive or". Both now
raise `TypeError`. Python's own `True` and `False` still subtract as numbers, and are left alone.
"""

import ast

from chainercompat.migration.queries.masks import is_mask
from chainercompat.migration.rules import Applies, Code, File, Fix, Replace, Results, Rule

rule = Rule(
    before="known = x[-np.isnan(x)]\nerrors = np.sum(np.isinf(x) - np.isinf(y))",
    after="known = x[~np.isnan(x)]\nerrors = np.sum(np.isinf(x) ^ np.isinf(y))",
    applies=Applies.ALWAYS,
)


@rule.nodes(ast.UnaryOp)
def negation(node: ast.UnaryOp, file: File) -> Results:
    if isinstance(node.op, ast.USub) and is_mask(node.operand, file):
        inverted = Code("~{}", node.operand)
        yield Fix(node, "NumPy no longer negates booleans", Replace(node, inverted))


@rule.nodes(ast.BinOp)
def difference(node: ast.BinOp, file: File) -> Results:
    if isinstance(node.op, ast.Sub) and is_mask(node, file):
        differing = Code("{} ^ {}", node.left, node.right)
        yield Fix(node, "NumPy no longer subtracts booleans", Replace(node, differing))
