"""Keep `None` smaller than every number.

Python 2 let `best = None` be compared with the first score, and `gpu=None` with 0. Python 3 raises.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.queries.places import spelled_alike, spellings
from chainercompat.migration.queries.syntax import argument, is_none, literal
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
    if _starts_as_none(greater, file):
        guarded = Code("{} is not None and {}", ast.unparse(greater), node)
        yield Fix(node, _MESSAGE, Replace(node, guarded))
    elif _starts_as_none(lesser, file):
        yield Fix(
            node, _MESSAGE, Replace(node, Code("{} is None or {}", ast.unparse(lesser), node))
        )


def _starts_as_none(node: ast.expr, file: File) -> bool:
    """Whether it is set to None, or defaults to it, and the code never asks if it still is."""
    if isinstance(node, ast.Name) and NONE in file.values(node):
        writes = [file.parent(name) for name in spellings(node, file)]
        starts = [write.value for write in writes if isinstance(write, ast.Assign)]
        starts += _default(node, file)
    elif (
        isinstance(node, ast.Attribute)
        and isinstance(node.value, ast.Name)
        and NONE in file.values(node)
    ):
        options = [it.node for it in file.calls("argparse.ArgumentParser.add_argument")]
        named = [it for it in options if f"--{node.attr}" in map(literal, it.args)]
        starts = [value for it in named if (value := argument(it, None, "default"))]
    else:
        return False
    return any(is_none(start) for start in starts) and not _is_tested(node, file)


def _default(node: ast.Name, file: File) -> list[ast.expr]:
    function = file.scope(node).node
    if not isinstance(function, ast.FunctionDef):
        return []
    pairs = zip(reversed(function.args.args), reversed(function.args.defaults))
    return [default for parameter, default in pairs if parameter.arg == node.id]


def _is_tested(node: ast.expr, file: File) -> bool:
    for parent in map(file.parent, spelled_alike(node, file.scope(node).node, file)):
        is_compared = isinstance(parent, ast.Compare) and is_none(parent.comparators[-1])
        if is_compared or isinstance(parent, (ast.If, ast.BoolOp, ast.UnaryOp)):
            return True
    return False
