"""Keep LSTM's forget bias at 0.

Chainer 2 changed the default to 1. An explicit `None` for either bias, which drew random numbers
in v1, needs the shim.
"""

from __future__ import annotations

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.rules import Call, Edit, File, Fix, Manual, Results, Rule

from .._shared.link_classes import links
from ._constructors import edit_or_swap

rule = Rule(before="lstm = L.LSTM(3, 4)", after="lstm = L.LSTM(3, 4, forget_bias_init=0)")
rule.symptom(
    "initial",
    "LSTM's forget bias starts at 1 from 2.0 (0 in v1); pass `forget_bias_init=0`",
    within="*upward/b",
)

_MESSAGE = "the forget bias now starts at 1"
_BIASES = ("bias_init", "forget_bias_init")


def rewrite(call: Call) -> list[Edit] | None:
    given = (call[name] for name in _BIASES if name in call)
    if any(map(call.may_hide, _BIASES)) or any(may_be_none(each, call.file) for each in given):
        return None
    return [] if "forget_bias_init" in call else [call.set("forget_bias_init", "0")]


edit_or_swap(rule, links("LSTM StatelessLSTM"), _MESSAGE, rewrite, by_default=True)


@rule.calls("chainer.links.connection.lstm.LSTMBase")
def check_base(call: Call, file: File) -> Results:
    if call.may_hide("forget_bias_init"):
        yield Manual(call.node, f"{_MESSAGE}: pass `forget_bias_init=0` unless the caller does")
    elif "forget_bias_init" not in call:
        yield Fix(call.node, _MESSAGE, call.set("forget_bias_init", "0"))
