"""Keep LayerNormalization's formula.

v1 divided by `std + eps`, and Chainer 3 divides by `sqrt(var + eps)`. The two part by 1e-5 at unit
scale, and wholly for inputs near 1e-3.
"""

import ast

from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import swap

rule = Rule(before="norm = L.LayerNormalization(3)", after="norm = v1.LayerNormalization(3)")
rule.symptom("call", "it divides by `sqrt(var + eps)` from 3.0", within="LayerNormalization")


@rule.references("chainer.links.LayerNormalization")
def check(node: ast.expr, file: File) -> Results:
    if file.target > 2:
        yield from swap(node, file, "the link now divides by `sqrt(var + eps)`, not `std + eps`")
