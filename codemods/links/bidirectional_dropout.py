"""Keep the dropout masks of bidirectional n-step RNNs.

Between layers, v1 drew the backward direction's masks from the last step to the first. Later
Chainer draws them from the first, so the same seed drops other units. One layer, or a ratio of 0,
is not affected.
"""

from __future__ import annotations

from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.rules import Call, Edit, Rule

from .._shared.link_classes import BIDIRECTIONAL
from ._constructors import edit_or_swap

rule = Rule(
    before="rnn = L.NStepBiLSTM(2, 3, 4, 0.5)",
    after="rnn = v1.NStepBiLSTM(2, 3, 4, 0.5)",
    changed_in=[4],
)


def rewrite(call: Call) -> list[Edit] | None:
    is_spared = is_constant(call.get("n_layers"), 1) or is_constant(call.get("dropout"), 0)
    return [] if is_spared or not call.file.crosses(4) else None


edit_or_swap(rule, BIDIRECTIONAL, "the same seed now gives other dropout masks", rewrite)
