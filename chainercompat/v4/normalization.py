"""Normalization with the statistics and the gradient that it had until Chainer 5."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L
from chainer.functions.normalization import layer_normalization as stock

from chainercompat.v6 import normalization as v6


class _StartingAtZero(chainer.Link):
    """`avg_var` starts at 0, and moves again when `F.forget` repeats the call."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.avg_var[...] = 0  # `BatchRenormalization` misroutes its `initial_avg_var`.

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with chainer.using_config("in_recomputing", False):
            return super().__call__(*args, **kwargs)


class BatchNormalization(_StartingAtZero, L.BatchNormalization):
    pass


class BatchRenormalization(_StartingAtZero, v6.BatchRenormalization):
    pass


class _LayerNormalization(stock.LayerNormalization):
    def _compute(self, xp: Any, x: Any) -> Any:
        centred, var, inv_std, normalized = super()._compute(xp, x)
        # Only `backward` reads `var`, and adds `eps` to it.
        return centred, var - self.eps, inv_std, normalized


def layer_normalization(x: Any, gamma: Any, beta: Any, eps: float = 1e-5) -> Any:
    """The gradient divides by `var` in one place where it now divides by `var + eps`."""
    return _LayerNormalization(eps).apply((x, gamma, beta))[0]


class LayerNormalization(L.LayerNormalization):
    """With the gradient of `layer_normalization`."""

    def __call__(self, x: Any) -> Any:
        if self.gamma.array is None:
            self._initialize_params(x.size // x.shape[0])
        return layer_normalization(x, self.gamma, self.beta, self.eps)
