"""An updater and an evaluator that keep `device` as the number that they were given."""

from __future__ import annotations

from typing import Any

import chainer
from chainer.dataset import concat_examples

from chainercompat.v1 import updaters as v1
from chainercompat.v6 import updaters as v6


class StandardUpdater(v6.StandardUpdater):
    def __init__(
        self,
        iterator: Any,
        optimizer: Any,
        converter: Any = concat_examples,
        device: int | None = None,
        loss_func: Any = None,
        loss_scale: float | None = None,
        auto_new_epoch: bool = True,
    ) -> None:
        gpu = v1.gpu_or_none(device)
        super().__init__(iterator, optimizer, converter, gpu, loss_func, loss_scale, auto_new_epoch)
        self.device = device


class Evaluator(v1.IntegerDeviceEvaluator):
    def _evaluate_batch(self, model: Any, inputs: Any) -> None:
        with chainer.no_backprop_mode():
            v1.feed(model, inputs, v1.unwrapped)
