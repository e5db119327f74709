"""NumPy's arrays of uneven rows in the days of v1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy


def ragged_array(rows: Sequence[Any]) -> Any:
    """`numpy.array`, which before NumPy 1.24 held rows of different lengths as objects."""
    try:
        return numpy.array(rows)
    except ValueError:
        return numpy.array(rows, dtype=object)
