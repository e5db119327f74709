"""What NumPy 1 computed, where the replacement depends on the values at run time."""

from __future__ import annotations

from typing import Any

import numpy

__all__ = ["widened"]


def widened(value: Any) -> Any:
    """One small integer as an int64, as it became beside a Python number. An array is kept."""
    is_integer = isinstance(value, (numpy.generic, numpy.ndarray)) and value.dtype.kind in "iu"
    return numpy.int64(value) if is_integer and value.ndim == 0 and value.itemsize < 8 else value
