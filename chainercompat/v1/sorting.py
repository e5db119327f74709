"""NumPy's order of ties in the days of v1."""

from __future__ import annotations

from typing import Any

import numpy


def argsort(a: Any, axis: int | None = -1) -> Any:
    """`numpy.argsort`, with equal keys ordered as before NumPy 1.25."""
    if not hasattr(a, "argsort"):
        a = numpy.asarray(a)
    if isinstance(a, numpy.ndarray) and a.dtype.kind in "iuf":
        a = a.astype(numpy.longdouble)  # It has no vector instructions, so it keeps the old sort.
    return a.argsort(axis=axis)
