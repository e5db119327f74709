"""Keep BatchRenormalization's running variance.

The variance started at 0 before Chainer 5, and accumulated `eps` before Chainer 7. This layer reads
it in training mode too, so the change affects training as well as testing.
"""

import ast

from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.rules import Call, File, Manual, Results, Rule

from .._shared.link_classes import swap

rule = Rule(
    before="bn = L.BatchRenormalization(3)",
    after="bn = v4.BatchRenormalization(3)",
    changed_in=[5, 7],
    example_from=4,
)
rule.symptom(
    "statistics",
    "`avg_var` changed in 5.0 and 7.0; use `chainercompat.vN.BatchRenormalization`",
    within="BatchRenormalization",
)

_LINK = "chainer.links.BatchRenormalization"


@rule.references(_LINK)
def check(node: ast.expr, file: File) -> Results:
    if file.chainer > 1:
        yield from swap(node, file, "the running variance has changed")


@rule.calls(_LINK)
def check_frozen(call: Call, file: File) -> Results:
    if "freeze_running_statistics" in call:
        yield Manual(call.node, "`freeze_running_statistics` is gone, also from the shim")


@rule.calls("chainer.functions.batch_renormalization")
def check_function(call: Call, file: File) -> Results:
    if "update_statistics" in call and not is_constant(call["update_statistics"], False):
        yield Manual(call.node, "`running_var` now leaves out `eps`: add it after this call")
