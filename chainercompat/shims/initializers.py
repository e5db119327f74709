"""Initializers that only some versions of Chainer have."""

from __future__ import annotations

import math
from typing import Any

import chainer
from chainer import initializers


class LeCunNormal(chainer.initializer.Initializer):
    """Normal weights of deviation `scale / sqrt(fan_in)`, drawn as Chainer 3 and later draw them.

    The `wscale=w` of v1 is `LeCunNormal(sqrt(w))`.
    """

    def __init__(self, scale: float = 1.0, dtype: Any = None) -> None:
        super().__init__(dtype)
        self.scale = scale

    def __call__(self, array: Any) -> None:
        if self.dtype is not None and array.dtype != self.dtype:
            raise ValueError(f"an initializer for {self.dtype} was given a {array.dtype} array")
        fan_in, _ = chainer.initializer.get_fans(array.shape)
        initializers.Normal(self.scale * math.sqrt(1.0 / fan_in))(array)


def init_weight(weights: Any, initializer: Any, scale: float = 1.0) -> None:
    """Fill the array `weights`, then multiply it by `scale`.

    `initializer` is a callable, a number, an array, or None for a deviation of `1 / sqrt(fan_in)`.
    """
    if initializer is None:
        initializer = initializers.HeNormal(1 / math.sqrt(2))
    elif not callable(initializer):
        initializer = initializers.Constant(initializer)
    initializer(weights)
    # NumPy 2 would multiply by a float64 scalar in double precision, and round differently.
    weights *= float(scale) if isinstance(scale, float) else scale
