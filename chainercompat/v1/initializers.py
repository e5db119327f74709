"""Initializers that draw the weights that v1 drew."""

from __future__ import annotations

import math
from typing import Any

import chainer
import numpy
from chainer import initializers


def get_fans(shape: tuple[int, ...]) -> tuple[int, int]:
    """Fan-in and fan-out. Unlike later, the kernel's area counts towards the first only."""
    fan_in, _ = chainer.initializer.get_fans(shape)
    return fan_in, shape[0]


class GlorotNormal(initializers.GlorotNormal):
    """With v1's fan-out, which matters for convolutions."""

    def __call__(self, array: Any) -> None:
        initializers.Normal(self.scale * math.sqrt(2 / sum(get_fans(array.shape))))(array)


class GlorotUniform(initializers.GlorotUniform):
    """With v1's fan-out, which matters for convolutions."""

    def __call__(self, array: Any) -> None:
        initializers.Uniform(self.scale * math.sqrt(6 / sum(get_fans(array.shape))))(array)


class Orthogonal(initializers.Orthogonal):
    """The singular vectors of a normal draw, where Chainer 6 and later take its QR factor."""

    def __call__(self, array: Any) -> None:
        if array.ndim == 0:
            array[...] = self.scale
            return
        rows, columns = len(array), math.prod(array.shape[1:])
        if not 0 < rows <= columns:
            raise ValueError(f"cannot fill shape {array.shape} with orthogonal rows")
        draw = numpy.random.normal(size=(rows, columns))
        left, _, right = numpy.linalg.svd(draw, full_matrices=False)
        basis = left if rows == columns else right
        initializers.Constant(basis.reshape(array.shape))(array)
        array *= self.scale


class _Scaled(chainer.initializer.Initializer):
    def __init__(self, initializer: Any, scale: float) -> None:
        super().__init__(getattr(initializer, "dtype", None))
        self.initializer = initializer
        self.scale = scale

    def __call__(self, array: Any) -> None:
        self.initializer(array)
        array *= self.scale


def get_initializer(initializer: Any, scale: float = 1.0) -> Any:
    """An initializer for None, a number, an array or a callable, multiplied by `scale`."""
    if initializer is None:
        return initializers.HeNormal(scale / math.sqrt(2))
    if not callable(initializer):
        return initializers.Constant(initializer * scale)
    return initializer if scale == 1 else _Scaled(initializer, scale)
