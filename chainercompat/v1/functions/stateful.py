"""Function objects that keep something from a call: a mask, noise, or running statistics."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.functions as F
from chainer.cuda import get_array_module

from chainercompat.v1.functions.base import Arrays, Builtin
from chainercompat.v1.mode_functions import dropout
from chainercompat.v1.normalization import fixed_batch_normalization


class Dropout(Builtin):
    """Drops in every mode, and with the same mask at every call."""

    def __init__(self, dropout_ratio: float) -> None:
        self.dropout_ratio = dropout_ratio

    def _compute(self, *inputs: Any) -> Any:
        (x,) = inputs
        if not hasattr(self, "mask"):
            ones = get_array_module(x).ones(x.shape, x.dtype)
            self.mask = dropout(ones, self.dropout_ratio).data
        return F.identity(x) * self.mask


class Gaussian(Builtin):
    """Uses the same noise at every call."""

    eps = None

    def _compute(self, *inputs: Any) -> Any:
        mean, ln_var = inputs
        if self.eps is None:
            zeros = get_array_module(mean).zeros(mean.shape, mean.dtype)
            self.eps = F.gaussian(zeros, zeros).data
        return F.exp(ln_var * 0.5) * self.eps + mean


class BatchNormalizationFunction(Builtin):
    """Leaves the new statistics in `running_mean` and `running_var`, and its arguments alone."""

    def __init__(
        self,
        eps: float = 2e-5,
        mean: Any = None,
        var: Any = None,
        train: bool = False,
        decay: float = 0.9,
        use_cudnn: bool = True,
    ) -> None:
        self.eps, self.train, self.decay, self.use_cudnn = eps, train, decay, use_cudnn
        self.running_mean, self.running_var = mean, var

    def _compute(self, *inputs: Any) -> Any:
        if not self.train:
            x, gamma, beta, mean, var = inputs
            return fixed_batch_normalization(x, gamma, beta, mean, var, self.eps)
        with chainer.using_config("train", True):
            return F.batch_normalization(*inputs[:3], eps=self.eps)

    def _remember(self, inputs: Arrays, outputs: Arrays) -> None:
        if not self.train:
            return
        x, gamma = inputs[:2]
        axes = (0, *range(gamma.ndim + 1, x.ndim))
        count = x.size // gamma.size
        variance = (x.var(axis=axes) + self.eps) * (count / max(count - 1, 1))
        self.running_mean = self._blend(self.running_mean, x.mean(axis=axes))
        self.running_var = self._blend(self.running_var, variance)

    def _blend(self, running: Any, latest: Any) -> Any:
        return (0 if running is None else running * self.decay) + latest * (1 - self.decay)
