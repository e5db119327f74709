"""The orthogonal initializer of Chainer 6."""

from __future__ import annotations

import math
from typing import Any

import numpy
from chainer import initializers


class Orthogonal(initializers.Orthogonal):
    """Factors the transpose of its draw, which Chainer 7 does not do for a square."""

    def __call__(self, array: Any) -> None:
        is_square = array.ndim > 0 and len(array) == math.prod(array.shape[1:])
        if not is_square:
            super().__call__(array)
            return
        draw = numpy.random.normal(size=(len(array), len(array)))
        basis, triangle = numpy.linalg.qr(draw.T)
        basis *= numpy.copysign(self.scale, numpy.diag(triangle))
        initializers.Constant(basis.T.reshape(array.shape))(array)
