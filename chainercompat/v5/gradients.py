"""Gradients that Chainer 6 redefined at single points. Each can be differentiated again.

The classes keep the stock names and forward passes, so that they export as the stock ones do.
"""

from __future__ import annotations

from typing import Any

import chainer.functions as F
from chainer.functions.activation import elu as stock_elu
from chainer.functions.math import clip as stock_clip
from chainer.utils import force_array


class ELU(stock_elu.ELU):
    def forward(self, inputs: Any) -> Any:
        outputs = super().forward(inputs)
        self.retain_inputs((0,))
        return outputs

    def backward(self, indexes: Any, gradients: Any) -> Any:
        (x,), (gy,) = self.get_retained_inputs(), gradients
        is_negative = force_array(x.array < 0)
        exponent = F.where(is_negative, x, x.xp.zeros_like(x.array))
        return (F.where(is_negative, gy * self.alpha * F.exp(exponent), gy),)


class Clip(stock_clip.Clip):
    def backward(self, indexes: Any, gradients: Any) -> Any:
        (x,), (gy,) = self.get_retained_inputs(), gradients
        return (gy * force_array((x.array > self.x_min) & (x.array < self.x_max), x.dtype),)


def elu(x: Any, alpha: float = 1.0) -> Any:
    """The gradient at 0 is 1, not `alpha`."""
    return ELU(alpha).apply((x,))[0]


def selu(x: Any, alpha: float = 1.6732632423543772, scale: float = 1.0507009873554805) -> Any:
    """The gradient at 0 is `scale`, not `scale * alpha`."""
    return scale * elu(x, alpha)


def clip(x: Any, x_min: float, x_max: float) -> Any:
    """The gradient on a bound is 0."""
    return Clip(x_min, x_max).apply((x,))[0]
