"""What NumPy 1 computed, where the replacement depends on the values at run time."""

from __future__ import annotations

from typing import Any

import numpy

__all__ = ["argsort", "eig", "eigvals", "widened"]


def widened(value: Any) -> Any:
    """One small integer as an int64, as it became beside a Python number. An array is kept."""
    is_integer = isinstance(value, (numpy.generic, numpy.ndarray)) and value.dtype.kind in "iu"
    return numpy.int64(value) if is_integer and value.ndim == 0 and value.itemsize < 8 else value


def argsort(a: Any, axis: int | None = -1) -> Any:
    """`numpy.argsort`, with equal keys ordered as before NumPy 1.25."""
    if not hasattr(a, "argsort"):
        a = numpy.asarray(a)
    if isinstance(a, numpy.ndarray) and a.dtype.kind in "iuf":
        a = a.astype(numpy.longdouble)  # It has no vector instructions, so it keeps the old sort.
    return a.argsort(axis=axis)


def eig(a: Any) -> tuple[Any, Any]:
    """The eigenvalues and eigenvectors, as real arrays if the matrix and all eigenvalues are."""
    values, vectors = numpy.linalg.eig(a)
    return (values.real, vectors.real) if _are_real(a, values) else (values, vectors)


def eigvals(a: Any) -> Any:
    """The eigenvalues, as a real array if the matrix and all of them are."""
    values = numpy.linalg.eigvals(a)
    return values.real if _are_real(a, values) else values


def _are_real(matrix: Any, eigenvalues: Any) -> bool:
    return not numpy.iscomplexobj(matrix) and not eigenvalues.imag.any()
