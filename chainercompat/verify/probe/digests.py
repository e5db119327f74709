"""Reduces an array of any size to eight numbers.

The reduction is a fixed random projection. It is linear and roughly keeps lengths, so the distance
between two digests estimates the distance between the arrays. A hash could not tell rounding from
an error, and sums could not see values in the wrong order.
"""

from __future__ import absolute_import, division

import chainer
import numpy

LENGTH = 8
_WIDTH = 1024
_MOST_ARRAYS = 1000  # Of one list: an argument may be a whole dataset.
_PERIOD = 4099

# A generator of our own, so that the program's random numbers stay as they were.
_random = numpy.random.RandomState(1)
_PROJECTION = _random.randn(_WIDTH, LENGTH) / LENGTH**0.5
_ROW_WEIGHTS = _random.uniform(0.5, 1.5, _PERIOD) * _random.choice([-1, 1], _PERIOD)


def digest(array):
    """(shape, whether it is float16, the number of NaNs and infinities, the projection)."""
    values = numpy.asarray(array).ravel()
    if values.dtype.char not in "fd":
        values = values.astype(numpy.float64)
    broken = 0
    with numpy.errstate(all="ignore"):
        sketch = _project(values)
        if sum(sketch) * 0 != 0:
            finite = numpy.isfinite(values)
            broken = int(values.size - numpy.count_nonzero(finite))
            sketch = _project(numpy.where(finite, values, 0).astype(numpy.float64))
    return array.shape, array.dtype.char == "e", broken, sketch


def _project(values):
    if values.size <= LENGTH:
        return values.tolist()
    if values.size > _WIDTH:
        rows, left = divmod(values.size, _WIDTH)
        weights = _ROW_WEIGHTS[:rows] if rows < _PERIOD else numpy.resize(_ROW_WEIGHTS, rows)
        folded = weights.astype(values.dtype).dot(values[: rows * _WIDTH].reshape(rows, _WIDTH))
        folded[:left] += values[rows * _WIDTH :]
        values = folded
    return values.dot(_PROJECTION[: values.size]).tolist()


def arrays_in(thing, depth=3):
    """The numeric arrays in a call's arguments or result, whether or not Variables wrap them."""
    if isinstance(thing, chainer.Variable):
        thing = thing.data
    if isinstance(thing, (numpy.ndarray, numpy.generic)):
        return [thing] if thing.dtype.kind in "biuf" else []
    if isinstance(thing, dict):
        thing = [thing[key] for key in sorted(thing, key=str)]
    if depth and isinstance(thing, (list, tuple)):
        return [array for item in thing[:_MOST_ARRAYS] for array in arrays_in(item, depth - 1)]
    return []


def numbered(arrays):
    return [(str(index), digest(array)) for index, array in enumerate(arrays)]
