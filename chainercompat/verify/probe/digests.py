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
_BLOCK = 256

# A generator of our own, so that the program's random numbers stay as they were.
_random = numpy.random.RandomState(1)
_PROJECTION = _random.randn(_WIDTH, LENGTH) / LENGTH**0.5
_ROW_WEIGHTS = _random.uniform(0.5, 1.5, _PERIOD) * _random.choice([-1, 1], _PERIOD)
_IN_PRECISION = {kind: (_PROJECTION.astype(kind), _ROW_WEIGHTS.astype(kind)) for kind in "fd"}


def digests(named_arrays):
    """For each (name, array): (name, (shape, is it float16, how many are not finite, sketch))."""
    with numpy.errstate(all="ignore"):
        return [(name, _digest(array)) for name, array in named_arrays]


def numbered(arrays):
    return digests((str(index), array) for index, array in enumerate(arrays))


def _digest(array):
    values = numpy.asarray(array).ravel()
    kind = values.dtype.char
    if kind not in "fd":
        values = values.astype("d")
    sketch, broken = _project(values), 0
    if sum(sketch) * 0 != 0:
        finite = numpy.isfinite(values)
        broken = int(values.size - numpy.count_nonzero(finite))
        sketch = _project(numpy.where(finite, values, 0).astype("d"))
    return array.shape, kind == "e", broken, sketch


def _project(values):
    if values.size <= LENGTH:
        return values.tolist()
    projection, weights = _IN_PRECISION[values.dtype.char]
    if values.size > _WIDTH:
        rows, left = divmod(values.size, _WIDTH)
        weights = weights[:rows] if rows < _PERIOD else numpy.resize(weights, rows)
        table = values[: rows * _WIDTH].reshape(rows, _WIDTH)
        # One long float32 sum would round by more than a small update changes.
        folded = numpy.zeros(_WIDTH)
        for start in range(0, rows, _BLOCK):
            folded += weights[start : start + _BLOCK].dot(table[start : start + _BLOCK])
        if left:
            folded[:left] += values[-left:]
        values, projection = folded, _PROJECTION
    return values.dot(projection[: values.size]).tolist()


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
