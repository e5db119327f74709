"""Turn `bias=b` into `initial_bias=b`.

v1 used `bias` only where `initial_bias` was None. A positional one would now be read as the
initial weights.
"""

from __future__ import annotations

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.queries.syntax import is_constant, is_none, is_repeatable
from chainercompat.migration.rules import Call, Code, Edit, Rule

from .._shared.link_classes import WEIGHTED
from ._constructors import edit_or_swap

rule = Rule(before="fc = L.Linear(3, 4, bias=0.1)", after="fc = L.Linear(3, 4, initial_bias=0.1)")
rule.symptom("initial", "`bias=b` was removed in 2.0; it is `initial_bias=b`", within="b */b")


def rewrite(call: Call) -> list[Edit] | None:
    if "bias" not in call:
        return []
    bias, initial = call["bias"], call.get("initial_bias")
    if is_constant(bias, 0):
        return [call.drop("bias")]
    if call.may_hide("initial_bias"):
        return None
    if initial is None:
        return [call.rename("bias", "initial_bias")]
    if is_none(initial):
        return [call.drop("initial_bias"), call.rename("bias", "initial_bias")]
    if not may_be_none(initial, call.file):
        return [call.drop("bias")]
    if not is_repeatable(initial):
        return None
    either = Code("{} if {} is None else {}", bias, initial, initial)
    return [call.drop("bias"), call.set("initial_bias", either)]


edit_or_swap(rule, WEIGHTED, "`bias` is now `initial_bias`", rewrite)
