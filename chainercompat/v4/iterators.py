"""The prefetching iterators, with the orders that they drew in Chainer 4."""

from __future__ import annotations

import functools
from typing import Any

import numpy

from chainercompat.v5 import iterators as v5


class MultiprocessIterator(v5.MultiprocessIterator):
    """Draws a seed when it is made, and every order but the first from that seed."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        repeat: bool = True,
        shuffle: bool | None = True,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(dataset, batch_size, repeat, bool(shuffle), *args, **kwargs)

    def _later_sampler(self) -> v5.Sampler:
        (seed,) = numpy.random.randint(-(1 << 31), 1 << 31, 1).astype("uint32")
        return functools.partial(_fresh_order, numpy.random.RandomState(seed))


class MultithreadIterator(v5.MultithreadIterator):
    """Reshuffles the last order."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        repeat: bool = True,
        shuffle: bool | None = True,
        n_threads: int = 1,
    ) -> None:
        super().__init__(dataset, batch_size, repeat, bool(shuffle), n_threads)

    def _later_sampler(self) -> v5.Sampler:
        return _reshuffled


def _fresh_order(random: Any, order: Any, position: int) -> Any:
    return random.permutation(len(order))


def _reshuffled(order: Any, position: int) -> Any:
    return numpy.random.permutation(order)
