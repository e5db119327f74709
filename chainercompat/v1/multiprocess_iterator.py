"""Loads batches in worker processes, in the order that v1 did."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Sequence
from typing import Any

import numpy

from chainercompat.v1.iterators import EpochIterator

_worker_dataset: Any = None


class MultiprocessIterator(EpochIterator):
    """Reshuffles when it prefetches the first batch of an epoch, as v1 did.

    Examples travel through pipes, so `shared_mem` limits nothing. It only says, by being None,
    that the first batch is loaded in this process, which shows if loading draws random numbers.
    """

    _pool: Any = None
    _started = False

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        repeat: bool = True,
        shuffle: bool | None = True,
        n_processes: int | None = None,
        n_prefetch: int = 1,
        shared_mem: int | None = None,
    ) -> None:
        self.n_processes = n_processes or multiprocessing.cpu_count()
        self.n_prefetch = max(n_prefetch, 1)
        self._loads_first_batch_here = shared_mem is None
        super().__init__(dataset, batch_size, repeat, shuffle)

    def reset(self) -> None:
        super().reset()
        # For each batch ahead: its indices, and its examples or the job that loads them.
        self._ahead: list[tuple[list[int], Any]] = []
        if self._started:
            self._fill()

    def __next__(self) -> list[Any]:
        self._begin_batch()
        if not self._started:
            self._fill()
            self._started = True
        indices, job = self._ahead.pop(0)
        batch = job if isinstance(job, list) else (job or self._submit(indices)).get()
        passes, self.current_position = divmod(
            self.current_position + len(batch), len(self.dataset)
        )
        self.epoch += passes
        self.is_new_epoch = passes > 0
        self._order = self._order_ahead
        self._prefetch()
        return batch

    next = __next__

    def finalize(self) -> None:
        """Stops the workers. They start again if more batches are asked for."""
        if self._pool is not None and self._owner == os.getpid():
            self._pool.terminate()
            self.__dict__.update(self.__getstate__())

    __del__ = finalize

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_pool": None, "_ahead": [(each, None) for each, _ in self._ahead]}

    def _fill(self) -> None:
        self._position_ahead = self.current_position
        for _ in range(self.n_prefetch):
            self._prefetch()

    def _prefetch(self) -> None:
        here, self._loads_first_batch_here = self._loads_first_batch_here, False
        if not here:
            self._start_workers()
        order, indices, examples = self._order, [], []
        for _ in range(self.batch_size):
            if self._position_ahead >= len(self.dataset):
                if not self._repeat:
                    break
                self._position_ahead = 0
                order = None if order is None else numpy.random.permutation(order)
            indices.append(self._position_ahead if order is None else order[self._position_ahead])
            self._position_ahead += 1
            if here:
                examples.append(self.dataset[indices[-1]])
        self._order_ahead = order
        self._start_workers()
        self._ahead.append((indices, examples if here else self._submit(indices)))

    def _submit(self, indices: Sequence[int]) -> Any:
        self._start_workers()
        return self._pool.map_async(_load_example, indices)

    def _start_workers(self) -> None:
        if self._pool is None:
            # v1 programs count on fork: they have no main guard, and datasets that do not pickle.
            context = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
            self._owner: int = os.getpid()
            self._pool = context.Pool(self.n_processes, _adopt_dataset, (self.dataset,))


def _adopt_dataset(dataset: Any) -> None:
    global _worker_dataset
    _worker_dataset = dataset


def _load_example(index: int) -> Any:
    return _worker_dataset[index]
