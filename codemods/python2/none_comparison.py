"""Keep `None` smaller than every number.

Python 2 let `best = None` be compared with the first score, and `gpu=None` with 0. Python 3 raises.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.unset_values import may_still_be_none
from chainercompat.migration.rules import Applies, Code, File, Fix, Replace, Results, Rule

rule = Rule(
    before="""
        best = None
        for score in (1, 2):
            if score > best:
                best = score
    """,
    after="""
        best = None
        for score in (1, 2):
            if best is None or score > best:
                best = score
    """,
    applies=Applies.PYTHON2,
)

_MESSAGE = "Python 3 cannot order `None`"


@rule.nodes(ast.Compare)
def check(node: ast.Compare, file: File) -> Results:
    if len(node.ops) > 1 or not isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
        return
    lesser, greater = node.left, node.comparators[0]
    if isinstance(node.ops[0], (ast.Gt, ast.GtE)):
        lesser, greater = greater, lesser
    if may_still_be_none(greater, file):
        guarded = Code("{} is not None and {}", ast.unparse(greater), node)
        yield Fix(node, _MESSAGE, Replace(node, guarded))
    elif may_still_be_none(lesser, file):
        yield Fix(
            node, _MESSAGE, Replace(node, Code("{} is None or {}", ast.unparse(lesser), node))
        )
