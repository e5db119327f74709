"""Keep drawing the biases of an LSTM that is given None for them.

Chainer 2 drew random numbers for `bias_init=None`. From Chainer 3 on, None means the default.
"""

from __future__ import annotations

from chainercompat.migration.queries.arguments import may_be_none
from chainercompat.migration.rules import Call, Edit, Rule

from .._shared.link_classes import links
from ._constructors import edit_or_swap

rule = Rule(
    before="lstm = L.LSTM(3, 4, bias_init=None)",
    after="lstm = v2.LSTM(3, 4, bias_init=None)",
    changed_in=[3],
    example_from=2,
)


def rewrite(call: Call) -> list[Edit] | None:
    given = [call[name] for name in ("bias_init", "forget_bias_init") if name in call]
    draws = call.file.chainer == 2 and any(may_be_none(each, call.file) for each in given)
    return None if draws else []


edit_or_swap(rule, links("LSTM StatelessLSTM"), "None no longer draws the biases", rewrite)
