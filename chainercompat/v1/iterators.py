"""Iterators that give v1's batches and draw v1's random numbers."""

from __future__ import annotations

import functools
from typing import Any

import chainer
import numpy


class EpochIterator(chainer.dataset.Iterator):
    """A position in a dataset, in attributes that may be assigned, saved under v1's keys."""

    def __init__(
        self, dataset: Any, batch_size: int, repeat: bool = True, shuffle: bool | None = True
    ) -> None:
        self.dataset = dataset
        self.batch_size = batch_size
        self._repeat = repeat
        self._shuffle = shuffle
        self.reset()

    def reset(self) -> None:
        self.epoch = self.current_position = 0
        self.is_new_epoch = False
        self._previous_epoch_detail = -1.0
        self._order: Any = self._first_order()

    def _first_order(self) -> Any:
        return numpy.random.permutation(len(self.dataset)) if self._shuffle else None

    @property
    def repeat(self) -> bool:
        return self._repeat

    @property
    def _epoch_size(self) -> int:
        return len(self.dataset)

    @property
    def epoch_detail(self) -> float:
        return self.epoch + self.current_position / self._epoch_size

    @property
    def previous_epoch_detail(self) -> float | None:
        return self._previous_epoch_detail if self._previous_epoch_detail >= 0 else None

    def serialize(self, serializer: Any) -> None:
        for key in ("current_position", "epoch", "is_new_epoch"):
            setattr(self, key, serializer(key, getattr(self, key)))
        # Early v1 spelled one key otherwise, and lacked the other.
        if self._order is not None:
            try:
                serializer("order", self._order)
            except KeyError:
                serializer("_order", self._order)
        try:
            previous = serializer("previous_epoch_detail", self._previous_epoch_detail)
        except KeyError:
            one_batch_ago = self.epoch_detail - self.batch_size / self._epoch_size
            previous = max(one_batch_ago, 0.0) if self.epoch_detail else -1.0
        self._previous_epoch_detail = previous

    def _begin_batch(self) -> None:
        if self.epoch > 0 and not self._repeat:
            raise StopIteration
        self._previous_epoch_detail = self.epoch_detail


class SerialIterator(EpochIterator):
    """Reshuffles the last order in place, and only when it repeats. Unshuffled, it slices."""

    def __next__(self) -> Any:
        self._begin_batch()
        start = self.current_position
        stop = start + self.batch_size
        batch = self._examples(start, stop)
        self.is_new_epoch = stop >= self._epoch_size
        if self.is_new_epoch:
            self.epoch += 1
            stop = stop - self._epoch_size if self._repeat else 0
            if self._repeat and self._order is not None:
                self._reorder(start)
            if stop:
                batch = [*batch, *self._examples(0, stop)]
        self.current_position = stop
        return batch

    next = __next__

    def _reorder(self, position: int) -> None:
        numpy.random.shuffle(self._order)

    def _examples(self, start: int, stop: int) -> Any:
        if self._order is not None:
            return [self.dataset[index] for index in self._order[start:stop]]
        batch = self.dataset[start:stop]
        if not isinstance(batch, list):
            _let_the_converter_take_arrays()
        return batch


@functools.cache
def _let_the_converter_take_arrays() -> None:
    """Late versions of `concat_examples` test their batch for truth, which an array refuses."""
    converter = chainer.dataset.concat_examples
    if hasattr(converter, "base_callable"):
        concatenate = converter.base_callable
        converter.base_callable = functools.wraps(concatenate)(
            lambda batch, *args, **kwargs: concatenate(list(batch), *args, **kwargs)
        )
