"""Turn `L.GRU(n_units, n_inputs)` into `L.StatelessGRU(n_inputs, n_units)`.

From Chainer 2 on `GRU` keeps its own state and takes the input size first. The stateless link has
the same parameters as v1's, so saved models still load.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.queries.surroundings import is_compared, is_in_isinstance
from chainercompat.migration.queries.syntax import is_none, is_repeatable
from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._constructors import edit_or_swap

rule = Rule(before="gru = L.GRU(4, 3)", after="gru = L.StatelessGRU(3, 4)")

_GRU = "chainer.links.GRU"
_STATELESS = Ref("chainer.links.StatelessGRU")
_MESSAGE = "`GRU` is now stateful, and takes the input size first"


def rewrite(call: Call) -> list[Edit] | None:
    in_size = _in_size(call)
    if in_size is None or not call.is_direct:
        return None
    units = call["n_units"]
    if "n_inputs" not in call:
        options = {name: node for name, node in call.arguments.items() if name != "n_units"}
        return [Replace(call.node, call_of(_STATELESS, in_size, units, **options))]
    renamed = Replace(call.node.func, _STATELESS)
    if call.is_positional("n_inputs"):
        return [renamed, call.set("n_units", in_size), call.set("n_inputs", units)]
    return [renamed, *_by_keyword(call, in_size)]


edit_or_swap(rule, [_GRU], _MESSAGE, rewrite, by_default=True)


@rule.references(_GRU)
def check_type_test(node: ast.expr, file: File) -> Results:
    if is_in_isinstance(node, file) or is_compared(node, file):
        yield Fix(node, _MESSAGE, Replace(node, _STATELESS))


@rule.calls("chainer.links.connection.gru.GRUBase")
def check_base(call: Call, file: File) -> Results:
    if "in_size" in call:
        return
    if in_size := _in_size(call):
        yield Fix(call.node, "the input size now comes first", *_by_keyword(call, in_size))
    else:
        yield Manual(call.node, "the input size now comes first, and is no longer optional")


def _in_size(call: Call) -> ast.expr | Code | None:
    if call.is_opaque or "n_units" not in call:
        return None
    units, inputs = call["n_units"], call.get("n_inputs")
    if inputs is not None and not may_be_none(inputs, call.file):
        return inputs
    if not is_repeatable(units):
        return None
    if inputs is None or is_none(inputs) or ast.dump(inputs) == ast.dump(units):
        return units
    return Code("{} or {}", inputs, units)


def _by_keyword(call: Call, in_size: ast.expr | Code) -> list[Edit]:
    out_size = call.rename("n_units", "out_size")
    if "n_inputs" not in call:
        return [out_size, call.set("in_size", in_size)]
    return [out_size, call.rename("n_inputs", "in_size"), call.set("n_inputs", in_size)]
