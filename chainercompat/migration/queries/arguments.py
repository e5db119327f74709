"""What the arguments of a call of Chainer may be, and which release they are for."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN
from chainercompat.migration.rules.files import Call, File


def is_written_for_later(call: Call) -> bool:
    """Whether it has a keyword that v1 did not know, so someone has ported it."""
    known = call.signature
    if known is None or known.takes_any_keyword:
        return False
    return not known.keywords.issuperset(call.arguments.keys() - {"self"})


def removed_parameters(name: str) -> frozenset[str]:
    before, after = api.release(1).signature(name), api.release(7).signature(name)
    assert before and after
    return before.keywords - after.keywords - {"conv_init", "bias_init"}


def may_be_none(node: ast.expr, file: File) -> bool:
    is_computed = isinstance(node, (ast.BinOp, ast.UnaryOp))
    return not is_computed and not file.values(node).isdisjoint({NONE, UNKNOWN, FOREIGN})
