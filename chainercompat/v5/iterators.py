"""Iterators whose position may be assigned, and which do not shuffle after their only pass."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import chainer
import numpy
from chainer import iterators

from chainercompat.v1 import iterators as v1

Sampler = Callable[[Any, int], Any]


class SerialIterator(v1.SerialIterator):
    """Unshuffled, it slices the dataset."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        repeat: bool = True,
        shuffle: bool | None = None,
        order_sampler: Sampler | None = None,
    ) -> None:
        if shuffle is not None and order_sampler is not None:
            raise ValueError("give `shuffle` or `order_sampler`, not both")
        if order_sampler is None and (shuffle is None or shuffle):
            order_sampler = iterators.ShuffleOrderSampler()
        self.order_sampler: Any = order_sampler
        super().__init__(dataset, batch_size, repeat, shuffle)

    def _first_order(self) -> Any:
        return self.order_sampler and self.order_sampler(numpy.arange(len(self.dataset)), 0)

    def _reorder(self, position: int) -> None:
        self._order = self.order_sampler(self._order, position)

    @property
    def _epoch_size(self) -> int:
        return len(self.dataset if self._order is None else self._order)


def _assignable(field: str) -> property:
    def assign(iterator: Any, value: Any) -> None:
        iterator._state = iterator._state._replace(**{field: value})

    return property(lambda iterator: getattr(iterator._state, field), assign)


def _same_order(order: Any, position: int) -> Any:
    return order


class Prefetching(chainer.dataset.Iterator):
    """Gives a stock iterator one sampler for its first order, and another for the later ones."""

    epoch = _assignable("epoch")
    current_position = _assignable("current_position")
    is_new_epoch = _assignable("is_new_epoch")
    _order = _assignable("order")

    def reset(self) -> None:
        is_new = "_samplers" not in vars(self)
        if not is_new:
            self.order_sampler: Any = self._samplers[0]
        super().reset()
        if is_new:
            first, later = self.order_sampler, self._later_sampler()
            self._samplers: Any = first, first and (later if self.repeat else _same_order)
        self.order_sampler = self._samplers[1]

    def _later_sampler(self) -> Sampler:
        return self.order_sampler


class MultiprocessIterator(Prefetching, iterators.MultiprocessIterator):
    pass


class MultithreadIterator(Prefetching, iterators.MultithreadIterator):
    pass
