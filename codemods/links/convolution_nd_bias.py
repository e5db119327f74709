"""Keep N-dimensional convolutions without a bias where v1 gave them none.

`initial_bias=None` meant no bias, and was the default of `ConvolutionND`. The default of
`DeconvolutionND` was a bias, whatever the upgrade guide says.
"""

from __future__ import annotations

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.queries.link_state import REMOVED_ATTRIBUTES, is_attribute_read
from chainercompat.migration.queries.syntax import is_none, is_repeatable
from chainercompat.migration.rules import Call, Code, Edit, Rule

from .._shared.link_classes import links
from ._constructors import edit_or_swap

rule = Rule(
    before="conv = L.ConvolutionND(3, 1, 2, 2)",
    after="conv = L.ConvolutionND(3, 1, 2, 2, nobias=True)",
)
rule.symptom("parameters", "it always has a bias from 2.0; pass `nobias=True`", within="*ND")


def rewrite(call: Call) -> list[Edit] | None:
    bias = call.get("initial_bias")
    if call.is_opaque or is_attribute_read(call, *REMOVED_ATTRIBUTES):
        return None
    if bias is None:
        return [] if "Deconvolution" in call.name else [call.set("nobias", "True")]
    if is_none(bias):
        return [call.rename("initial_bias", "nobias"), call.set("initial_bias", "True")]
    if not may_be_none(bias, call.file):
        return []
    return [call.set("nobias", Code("{} is None", bias))] if is_repeatable(bias) else None


edit_or_swap(
    rule,
    links("ConvolutionND DeconvolutionND"),
    "without `initial_bias`, v1's link had no bias",
    rewrite,
    by_default=True,
)
