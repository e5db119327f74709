"""Give a function's result a Variable of its own where the program goes on to change it.

From Chainer 3, `reshape`, `broadcast_to` and `cast` return their very input if there is nothing to
do. Cutting the result off the graph, or giving it other data, then does the same to the input.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import lasting_uses
from chainercompat.migration.queries.surroundings import is_rebound, member_taken
from chainercompat.migration.rules import Call, File, Fix, Ref, Replace, Results, Rule, call_of

rule = Rule(
    before="""
        h = F.reshape(x, shape)
        h.creator = None
    """,
    after="""
        h = F.identity(F.reshape(x, shape))
        h.creator = None
    """,
    changed_in=[3],
)

_FUNCTIONS = [f"chainer.functions.{name}" for name in ("reshape", "broadcast_to", "cast")]
_OF_THE_VARIABLE = ("creator", "data", "array", "volatile")


@rule.calls(*_FUNCTIONS, "chainer.Variable.reshape")
def check(call: Call, file: File) -> Results:
    if any(_changes(use, file) for use in lasting_uses(call.node, file)):
        own = call_of(Ref("chainer.functions.identity"), call.node)
        yield Fix(call.node, "this may now be the input itself", Replace(call.node, own))


def _changes(use: ast.expr, file: File) -> bool:
    return member_taken(use, file) in _OF_THE_VARIABLE and is_rebound(file.parent(use), file)
