"""Keep BatchNormalization's running variance.

In v1 `avg_var` started at 0 and accumulated `eps`. Now it starts at 1 and leaves `eps` out, so test
mode prints other numbers. The gradient in test mode has changed too. Code for Chainer 4 mostly
needs only `initial_avg_var=0`. Older code needs the shim; under `--plain` it gets that argument and
a finding.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.arguments import is_written_for_later
from chainercompat.migration.queries.surroundings import is_used_as_value
from chainercompat.migration.rules import Call, File, Fix, Manual, Results, Rule

from .._shared.link_classes import swap

rule = Rule(
    before="bn = L.BatchNormalization(3)",
    after="bn = v1.BatchNormalization(3)",
    changed_in=[2, 3, 4, 5],
)
_CAUSES = {
    5: "batch normalisation's `avg_var` starts at 1 from 5.0; pass `initial_avg_var=0`",
    4: "its running variance leaves out `eps` from 4.0; use `chainercompat.vN.BatchNormalization`",
}
for _release, _cause in _CAUSES.items():
    rule.symptom("statistics", _cause, changed_in=[_release])
    rule.symptom("call", _cause, within="*BatchNorm*", training=False, changed_in=[_release])
rule.symptom(
    "gradients",
    "test-mode batch normalisation left `eps` out of its gradient until 3.0",
    changed_in=[3],
)

_NAME = "chainer.links.BatchNormalization"
_STARTS = "the running variance now starts at 1"


@rule.references(_NAME)
def check(node: ast.expr, file: File) -> Results:
    if not file.plain:
        if not (file.is_called(node) and _needs_only_the_start(file)):
            yield from swap(
                node, file, _STARTS if file.chainer == 4 else f"{_STARTS} and leaves out `eps`"
            )
    elif file.target > 2 and not _is_accounted_for(node, file):
        yield Manual(node, "the running variance now starts at 1: pass `initial_avg_var=0`")


@rule.calls(_NAME)
def approximate(call: Call, file: File) -> Results:
    if file.target == 2 or is_written_for_later(call):
        return
    if _needs_only_the_start(file):
        if call.is_by_name or file.plain:
            yield Fix(call.node, _STARTS, call.set("initial_avg_var", "0"))
    elif file.plain:
        message = "the running variance no longer includes `eps`, so test mode differs a little"
        yield Manual(call.node, message, call.set("initial_avg_var", "0"))


def _needs_only_the_start(file: File) -> bool:
    """Until Chainer 5, `F.forget` updated the statistics a second time."""
    return file.chainer == 4 and not file.project.calls("chainer.functions.forget")


def _is_accounted_for(node: ast.expr, file: File) -> bool:
    """Whether it makes no link, or `approximate` sees the calls that do."""
    if not is_used_as_value(node, file):
        return True
    indirect = [call for call in file.project.calls(_NAME) if not call.is_by_name]
    return bool(indirect) and all(call.is_certain for call in indirect)
