"""Keep LayerNormalization's formula.

v1 divided by `std + eps`, and Chainer 3 divides by `sqrt(var + eps)`. The results differ by 1e-5
for inputs near 1, and completely for inputs near 1e-3. Chainer 5 also changed the gradient, both of
the link and of `F.layer_normalization`.
"""

import ast

from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import swap

rule = Rule(
    before="norm = L.LayerNormalization(3)",
    after="norm = v1.LayerNormalization(3)",
    changed_in=[3, 5],
)
rule.symptom(
    "call", "it divides by `sqrt(var + eps)` from 3.0", within="LayerNormalization", changed_in=[3]
)
rule.symptom("gradients", "layer normalization has another gradient from 5.0", changed_in=[5])

_GRADIENT = "the gradient now adds `eps` to the variance in one more place"


@rule.references("chainer.links.LayerNormalization")
def check(node: ast.expr, file: File) -> Results:
    if not file.crosses(3):
        yield from swap(node, file, _GRADIENT)
    else:
        yield from swap(node, file, "the link now divides by `sqrt(var + eps)`, not `std + eps`")


@rule.references("chainer.functions.layer_normalization")
def check_function(node: ast.expr, file: File) -> Results:
    if file.chainer > 2:
        yield from swap(node, file, _GRADIENT)
