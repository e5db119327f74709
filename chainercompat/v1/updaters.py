"""Updaters and an evaluator that hand Variables to the model, and keep `device` as given."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Callable
from typing import Any

import chainer
from chainer import training
from chainer.dataset import concat_examples
from chainer.training import extensions

from chainercompat.shims.values import ARRAYS
from chainercompat.v1.link_copies import addgrads, copyparams
from chainercompat.v1.volatile import Variable

_COUNTS_EPOCHS = "auto_new_epoch" in inspect.signature(training.StandardUpdater).parameters
_LEAVE_EPOCHS_ALONE = {"auto_new_epoch": False} if _COUNTS_EPOCHS else {}


def gpu_or_none(device: int | None) -> int | None:
    """Given a negative device, a later updater would pull the model back to the CPU."""
    return device if device is not None and device >= 0 else None


class StandardUpdater(training.StandardUpdater):
    """Never calls the optimizer's `new_epoch`."""

    device: int | None = None  # Hides a read-only property.

    def __init__(
        self,
        iterator: Any,
        optimizer: Any,
        converter: Any = concat_examples,
        device: int | None = None,
        loss_func: Any = None,
    ) -> None:
        gpu = gpu_or_none(device)
        super().__init__(iterator, optimizer, converter, gpu, loss_func, **_LEAVE_EPOCHS_ALONE)
        self.device = device

    def update_core(self) -> None:
        optimizer = self._optimizers["main"]
        inputs = self.converter(self._iterators["main"].next(), self.device)
        update = functools.partial(optimizer.update, self.loss_func or optimizer.target)
        feed(update, inputs, chainer.Variable)


class ParallelUpdater(StandardUpdater, training.ParallelUpdater):
    """Each replica keeps its own running statistics."""

    _wrap: Any = staticmethod(chainer.Variable)

    def __init__(
        self,
        iterator: Any,
        optimizer: Any,
        converter: Any = concat_examples,
        models: Any = None,
        devices: Any = None,
        loss_func: Any = None,
    ) -> None:
        training.ParallelUpdater.__init__(
            self, iterator, optimizer, converter, models, devices, loss_func, **_LEAVE_EPOCHS_ALONE
        )

    def update_core(self) -> None:
        optimizer = self.get_optimizer("main")
        batch = self.get_iterator("main").next()
        models = list(self._models.values())
        shares = [
            self.converter(batch[number :: len(models)], self._devices[name])
            for number, name in enumerate(self._models)
        ]
        losses = [
            feed(self.loss_func or model, share, self._wrap) for model, share in zip(models, shares)
        ]
        for model in models:
            model.cleargrads()
        for loss in losses:
            loss.backward()
        replicas = [model for model in models if model is not optimizer.target]
        for replica in replicas:
            addgrads(optimizer.target, replica)
        optimizer.update()
        for replica in replicas:
            copyparams(replica, optimizer.target)


class IntegerDeviceEvaluator(extensions.Evaluator):
    """Keeps `device` as it is given, and hands that to the converter."""

    def __init__(
        self,
        iterator: Any,
        target: Any,
        converter: Any = concat_examples,
        device: int | None = None,
        eval_hook: Any = None,
        eval_func: Any = None,
    ) -> None:
        super().__init__(iterator, target, converter, None, eval_hook, eval_func)
        self.device = device

    def evaluate(self) -> Any:
        batches, model = self._iterators["main"], self.eval_func or self._targets["main"]
        if self.eval_hook:
            self.eval_hook(self)
        if hasattr(batches, "reset"):
            batches.reset()
        else:
            batches = copy.copy(batches)
        summary = chainer.DictSummary()
        for batch in batches:
            reported: dict[str, Any] = {}
            with chainer.report_scope(reported):
                self._evaluate_batch(model, self.converter(batch, self.device))
            summary.add(reported)
        return summary.compute_mean()

    def _evaluate_batch(self, model: Any, inputs: Any) -> None:
        raise NotImplementedError


class Evaluator(IntegerDeviceEvaluator):
    """Leaves `config.train` alone. Only what comes from its volatile inputs builds no graph."""

    def __call__(self, trainer: Any = None) -> Any:
        reporter = chainer.Reporter()
        own_name = getattr(self, "name", None)
        for key, link in self._targets.items():
            name = key if own_name is None else f"{own_name}/{key}"
            reporter.add_observer(name, link)
            reporter.add_observers(name, link.namedlinks(skipself=True))
        with reporter:
            means = self.evaluate()
        chainer.report(means)
        return means

    def _evaluate_batch(self, model: Any, inputs: Any) -> None:
        feed(model, inputs, functools.partial(Variable, volatile="on"))

    def finalize(self) -> None:
        """The iterators stay usable after training."""


def unwrapped(x: Any) -> Any:
    return x


def feed(model: Callable[..., Any], inputs: Any, variable: Callable[[Any], Any]) -> Any:
    def wrap(x: Any) -> Any:
        return variable(x) if isinstance(x, ARRAYS) else x

    if isinstance(inputs, dict):
        return model(**{name: wrap(x) for name, x in inputs.items()})
    return model(*map(wrap, inputs if isinstance(inputs, tuple) else (inputs,)))
