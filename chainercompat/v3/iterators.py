"""The iterator with worker processes, as Chainer 3 had it."""

from __future__ import annotations

from chainercompat.v4 import iterators as v4
from chainercompat.v5.iterators import Sampler


class MultiprocessIterator(v4.MultiprocessIterator):
    """Draws every order from `numpy.random`."""

    def _later_sampler(self) -> Sampler:
        return self.order_sampler
