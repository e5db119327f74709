"""Keep `round` going away from zero at halves, and its result a float.

Python 3 rounds halves to the even neighbour. There, `round`, `math.floor` and `math.ceil` also give
integers, which would change the meaning of a division further on.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.integers import (
    may_pass_for_integer,
)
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
    if may_pass_for_integer(call.node, file):
        as_float = Replace(call.node, call_of(builtin("float"), call.node))
        yield Fix(call.node, "Python 2 gave a float here", as_float)
