"""Replace `init_weight(array, initializer, scale)` and the `scale` of `_get_initializer`.

Both were removed. An initializer that is known to be one is simply called. Otherwise None, a
number and an array each mean something else, which the shim tells apart at run time.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.queries.syntax import is_repeatable
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Ref,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="initializers.init_weight(W, initialW, scale=2)",
    after="chainercompat.init_weight(W, initialW, scale=2)",
)

_MESSAGE = "`init_weight` is gone"
_GET_INITIALIZER = "chainer.initializers._get_initializer"


@rule.references("chainer.init_weight")
def check(node: ast.expr, file: File) -> Results:
    call = file.call_at(node)
    if call and (lines := _as_plain_lines(call)):
        yield Fix(call.node, _MESSAGE, ReplaceStatement(file.statement(node), lines))
    else:
        yield Fix(node, _MESSAGE, Replace(node, Ref("chainercompat.init_weight")))


@rule.calls(_GET_INITIALIZER)
def check_scale(call: Call, file: File) -> Results:
    node = call.node
    if call.is_by_name and (len(node.args) + len(node.keywords) > 1 or call.is_opaque):
        message = "`_get_initializer` no longer takes a scale"
        yield Fix(node, message, Replace(node.func, shim("get_initializer")))


def _as_plain_lines(call: Call) -> list[Code] | None:
    file = call.file
    if call.is_opaque or "initializer" not in call or type(file.parent(call.node)) is not ast.Expr:
        return None
    weights, given = call["weights"], call["initializer"]
    if file.is_a(given, "chainer.Initializer") and not may_be_none(given, file):
        fill = call_of(given, weights)
    elif isinstance(given, ast.Constant) and given.value is not None:
        fill = Code("{}[...] = {}", weights, given)
    elif file.plain:
        fill = call_of(call_of(Ref(_GET_INITIALIZER), given), weights)
    else:
        return None
    if "scale" not in call:
        return [fill]
    return [fill, Code("{}[...] *= {}", weights, call["scale"])] if is_repeatable(weights) else None
