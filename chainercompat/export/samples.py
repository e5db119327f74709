"""Makes inputs that resemble the captured ones, and inputs that are far from them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy

from chainercompat.export.trees import Array, Arrays

_FAR = 100


class Samples:
    """It has a generator of its own, so the program's random numbers stay as they are."""

    def __init__(self, captured: Arrays) -> None:
        self.captured = captured
        self._random = numpy.random.RandomState(0)
        sizes = {name: len(array) for name, array in captured.items() if array.ndim}
        self.batch_size = next(iter(sizes.values()), None)
        #: The inputs whose first axis is as long as the first input's.
        self.batched = [name for name, size in sizes.items() if size == self.batch_size]

    def fresh(self, batch_size: int | None = None) -> Arrays:
        inputs = {}
        for name, array in self.captured.items():
            is_resized = batch_size is not None and name in self.batched
            shape = (batch_size, *array.shape[1:]) if batch_size and is_resized else array.shape
            inputs[name] = numpy.array(self._draw(array, shape), array.dtype)
        return inputs

    def extreme(self) -> Iterator[Arrays]:
        """Inputs meant to take the other side of a branch on the data."""
        for sign in (1, -1, 0):
            yield {name: self._extreme(array, sign) for name, array in self.captured.items()}
        for name, array in self.captured.items() if len(self.captured) > 1 else ():
            yield {**self.captured, name: self._extreme(array, 1)}

    def _draw(self, array: Array, shape: tuple[int, ...]) -> Array:
        low, high = _range_of(array)
        if array.dtype.kind == "f":
            return self._random.uniform(low, high, shape)
        drawn = self._random.randint(int(low), int(high) + 1, shape, numpy.int64)
        if numpy.array_equal(drawn, array):
            return numpy.where(drawn == low, high, low)
        return drawn

    def _extreme(self, array: Array, sign: int) -> Array:
        low, high = _range_of(array)
        if array.dtype.kind != "f":  # Integers are mostly indexes, which must stay in range.
            return numpy.full_like(array, {1: high, -1: low, 0: 0}[sign])
        reach = sign * _FAR * max(abs(low), abs(high), 1)
        with numpy.errstate(over="ignore"):
            return numpy.array(reach * self._random.uniform(0.5, 1, array.shape), array.dtype)


def _range_of(array: Array) -> tuple[float, float]:
    """The range of the values, widened if they are all the same."""
    finite = array[numpy.isfinite(array)]
    low, high = (finite.min().item(), finite.max().item()) if finite.size else (0, 0)
    if low < high:
        return low, high
    return (min(low, 0), max(high, 0)) if low else (0, 1)
