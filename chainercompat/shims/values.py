"""Arrays and scalars in the form that every Chainer accepts."""

from __future__ import annotations

from typing import Any, SupportsInt

import chainer
import numpy

ARRAYS = (numpy.ndarray, chainer.cuda.ndarray)


def array(v: Any) -> Any:
    """The array that a Variable holds. Anything else, such as an array, comes back as it is."""
    return v.data if isinstance(v, chainer.Variable) else v


def is_writable(array: Any) -> bool:
    """CuPy has no read-only arrays, so it lets the elements of a broadcast overwrite each other."""
    if isinstance(array, chainer.cuda.ndarray):
        return all(stride or size < 2 for stride, size in zip(array.strides, array.shape))
    return getattr(array.flags, "writeable", True)


def int32_batch_size(n: SupportsInt, xp: Any = numpy) -> Any:
    """`n` as an `xp.int32`, which a Variable can be divided by whatever kind of integer `n` was.

    Up to NumPy 1.13, Chainer refuses a subclass of `int`, such as the `int` of `future`.
    """
    whole = int(n)
    if whole != n:
        raise ValueError(f"a batch size must be a whole number, not {n!r}")
    if not -(2**31) <= whole < 2**31:
        raise OverflowError(f"the batch size {whole} does not fit in an int32")
    return xp.int32(whole)
