"""Triggers that read the updater's counters afresh, so that one can serve several extensions."""

from __future__ import annotations

from typing import Any

from chainer import training
from chainer.training import triggers


class IntervalTrigger(triggers.IntervalTrigger):
    def __call__(self, trainer: Any) -> bool:
        updater = trainer.updater
        if self.unit == "iteration":
            return updater.iteration > 0 and updater.iteration % self.period == 0
        periods_before: float = self.count
        self.count: float = updater.epoch_detail // self.period
        return self.count != periods_before

    def serialize(self, serializer: Any) -> None:
        """v1 saved nothing of a trigger."""


class ManualScheduleTrigger:
    def __init__(self, points: Any, unit: str) -> None:
        if unit not in ("epoch", "iteration"):
            raise ValueError(f"unit must be 'epoch' or 'iteration', not {unit!r}")
        self.points = points if isinstance(points, list) else [points]
        self.unit = unit

    def __call__(self, trainer: Any) -> bool:
        updater = trainer.updater
        if self.unit == "iteration":
            return updater.iteration > 0 and updater.iteration in self.points
        start, end = updater.previous_epoch_detail, updater.epoch_detail
        return any((start is None or start < point) and point <= end for point in self.points)


def get_trigger(trigger: Any) -> Any:
    if trigger is None or callable(trigger):
        return training.get_trigger(trigger)
    return IntervalTrigger(*trigger)
