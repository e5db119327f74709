"""What a Variable meant to `len`, `str`, `hash`, `type` and `matmul`."""

from __future__ import annotations

from typing import Any

import chainer

from chainercompat.shims import reflection


def len_of(x: Any) -> int:
    """`len(x)`, which for a Variable is the number of elements."""
    return x.size if isinstance(x, chainer.Variable) else len(x)


def str_of(x: Any) -> str:
    """`str(x)`, which for a Variable is its name."""
    if isinstance(x, chainer.Variable):
        return x.name or f"<var@{id(x):x}>"
    return str(x)


def type_of(thing: Any) -> type:
    """`type(thing)`: `Variable` for a parameter, and Chainer's own class for a shim."""
    return chainer.Variable if type(thing) is chainer.Parameter else reflection.type_of(thing)


def hash_variables_by_identity() -> None:
    """From now on any Variable can be a dict key or a set member."""
    chainer.Variable.__hash__ = object.__hash__


def matmul(a: Any, b: Any, transa: bool = False, transb: bool = False) -> Any:
    """The matrix product, in which a vector is a column and the result is always a matrix."""
    return chainer.functions.matmul(_as_matrix(a), _as_matrix(b), transa, transb)


def _as_matrix(x: Any) -> Any:
    return chainer.functions.reshape(x, (x.size, 1)) if x.ndim == 1 else x
