"""A trainer that resumes as Chainer 3 to 5 did."""

from __future__ import annotations

from typing import Any

import chainer
from chainer import training
from chainer.training import triggers


class Trainer(training.Trainer):
    """Forgets a best value, and initializes an extension whose schedule has run out."""

    def serialize(self, serializer: Any) -> None:
        super().serialize(serializer)
        if isinstance(serializer, chainer.Deserializer):
            for entry in self._extensions.values():
                _forget(entry.trigger)


def _forget(trigger: Any) -> None:
    if isinstance(trigger, triggers.ManualScheduleTrigger):
        trigger.finished = False
    elif isinstance(trigger, triggers.BestValueTrigger):
        trigger._best_value = None
        trigger._init_summary()
        if isinstance(interval := trigger._interval_trigger, triggers.IntervalTrigger):
            trigger._interval_trigger = triggers.IntervalTrigger(interval.period, interval.unit)
