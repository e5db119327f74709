"""Batch renormalization with the statistics that it had until Chainer 7."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L

from chainercompat.shims.statistics import accumulate_eps


class BatchRenormalization(L.BatchRenormalization):
    """`avg_var` accumulates `eps`."""

    def __call__(self, x: Any, finetune: bool = False) -> Any:
        y = super().__call__(x, finetune)
        if chainer.config.train and not chainer.config.in_recomputing:
            accumulate_eps(self.avg_var, x, self.eps, 1 - 1 / self.N if finetune else self.decay)
        return y
