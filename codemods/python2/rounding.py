"""Keep `round` going away from zero at halves, and its result a float.

Python 3 rounds halves to the even neighbour. There, `round`, `math.floor` and `math.ceil` also give
integers, which would change the meaning of a division further on.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import reads
from chainercompat.migration.queries.places import spellings
from chainercompat.migration.queries.surroundings import taker
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import builtin, py2

rule = Rule(
    before="size = int(round(5 * 0.5))",
    after="size = int(py2.round(5 * 0.5))",
    applies=Applies.PYTHON2,
)


@rule.references("builtins.round")
def check_round(node: ast.expr, file: File) -> Results:
    message = "Python 2 rounded halves away from zero, and gave a float"
    if file.plain:
        yield Manual(node, f"{message}; check whether a half can occur here")
    else:
        yield Fix(node, message, Replace(node, py2("round")))


@rule.calls("math.floor", "math.ceil")
def check_floor(call: Call, file: File) -> Results:
    if _may_pass_for_integer(call.node, file):
        as_float = Replace(call.node, call_of(builtin("float"), call.node))
        yield Fix(call.node, "Python 2 gave a float here", as_float)


def _may_pass_for_integer(node: ast.expr, file: File) -> bool:
    """Whether the value may mingle with true integers, and so reach a `py2.div`."""
    while isinstance(parent := file.parent(node), ast.BinOp):
        if isinstance(parent.op, ast.Div):
            return False
        node = parent
    if isinstance(parent, ast.Assign) and isinstance(target := parent.targets[0], ast.Name):
        names = [name for name in spellings(target, file) if name is not target]
        return any(type(it.ctx) is ast.Store for it in names) or any(
            _may_pass_for_integer(name, file) for name in reads(target, file)
        )
    name = taker(node, file)
    is_spent = name.startswith(("builtins.", "numpy.")) and not name.endswith(("abs", "max", "min"))
    return not is_spent and not isinstance(parent, (ast.Compare, ast.Slice, ast.Subscript))
