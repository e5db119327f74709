"""The trainer, and the extension factories whose arguments changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import chainer
from chainer import serializers, training
from chainer.training import extensions, triggers

# These ran before training in v1, and still do.
_SHIFTS = (extensions.ExponentialShift, extensions.LinearShift)
_SUMMARISERS = (
    extensions.LogReport,
    extensions.PlotReport,
    triggers.minmax_value_trigger.BestValueTrigger,
)


class ForgetfulTrainer(training.Trainer):
    """Resumes as Chainer 1 and 2 did."""

    def serialize(self, serializer: Any) -> None:
        super().serialize(serializer)
        if isinstance(serializer, chainer.Deserializer):
            self._forget(self.stop_trigger)
            for entry in self._extensions.values():
                self._forget(entry.trigger)
                self._forget(entry.extension)

    def _forget(self, part: Any) -> None:
        """Drops what v1 did not save. So every epoch trigger that is overdue fires at once."""
        if isinstance(part, triggers.IntervalTrigger):
            part._previous_epoch_detail = 0.0
            # One step back: v1 stopped at once if it resumed on a multiple of its stop period.
            stops = part is self.stop_trigger
            part._previous_iteration = max(self.updater.iteration - stops, 0)
        elif isinstance(part, _SUMMARISERS):
            part._init_summary()
            if hasattr(part, "_best_value"):
                part._best_value = None
        for inner in ("_trigger", "_interval_trigger"):
            if hasattr(part, inner):
                self._forget(getattr(part, inner))


class Trainer(ForgetfulTrainer):
    """Obeys `invoke_before_training`, keeps the graph of what is reported, resumes as v1 did."""

    def extend(
        self,
        extension: Any,
        name: str | None = None,
        trigger: Any = None,
        priority: int | None = None,
        invoke_before_training: bool | None = None,
    ) -> None:
        if invoke_before_training is None:
            invoke_before_training = getattr(extension, "invoke_before_training", None)
        if invoke_before_training is not None and not isinstance(extension, _SHIFTS):
            extension.initialize = extension if invoke_before_training else None
        super().extend(extension, name, trigger, priority)

    def run(self) -> None:
        with chainer.using_config("keep_graph_on_report", True):
            super().run()


def make_extension(
    trigger: Any = None,
    default_name: str | None = None,
    priority: int | None = None,
    invoke_before_training: bool = False,
    finalizer: Any = None,
) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        function.invoke_before_training = invoke_before_training
        initializer = function if invoke_before_training else None
        stock = training.make_extension(trigger, default_name, priority, finalizer, initializer)
        return stock(function)

    return decorate


def snapshot(
    savefun: Any = serializers.save_npz,
    filename: str = "snapshot_iter_{.updater.iteration}",
    trigger: Any = (1, "epoch"),
) -> Any:
    return _triggered(extensions.snapshot(savefun=savefun, filename=filename), trigger)


def snapshot_object(
    target: Any, filename: str, savefun: Any = serializers.save_npz, trigger: Any = (1, "epoch")
) -> Any:
    return _triggered(extensions.snapshot_object(target, filename, savefun), trigger)


def _triggered(extension: Any, trigger: Any) -> Any:
    extension.trigger = training.Extension.trigger if trigger is None else trigger
    return extension
