"""Volatile Variables, and the backprop modes that only 'auto' ones obey."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import chainer

from chainercompat.shims.values import ARRAYS
from chainercompat.v1 import volatile_hook
from chainercompat.v1.flag import AUTO, OFF


class _StandsForStockVariable(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Variable:
            return isinstance(instance, chainer.Variable)
        return super().__instancecheck__(instance)


class Variable(chainer.Variable, metaclass=_StandsForStockVariable):
    """v1's constructor. It makes a stock Variable, so `type(x) is chainer.Variable` holds."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls is not Variable:
            return object.__new__(cls)
        stock = object.__new__(chainer.Variable)
        Variable.__init__(stock, *args, **kwargs)
        return stock

    def __init__(
        self, data: Any, volatile: Any = OFF, name: str | None = None, grad: Any = None
    ) -> None:
        chainer.Variable.__init__(self, data, name=name, grad=grad)
        set_volatile(self, volatile)


def volatile_of(x: Any) -> Any:
    """`x.volatile`. An array, which later Chainer passes where v1 passed a Variable, is 'auto'."""
    volatile_hook.install()
    return AUTO if isinstance(x, ARRAYS) else x.volatile


def set_volatile(x: Any, flag: Any) -> None:
    """`x.volatile = flag`. An array has no graph and cannot hold a flag, so it is left alone."""
    volatile_hook.install()
    if not isinstance(x, ARRAYS):
        x.volatile = flag


def no_backprop_mode() -> contextlib.AbstractContextManager[None]:
    """A function builds no graph if all its inputs are 'auto'. A default Variable still does."""
    return _backprop_for_auto(False)


@contextlib.contextmanager
def force_backprop_mode() -> Iterator[None]:
    """Undoes an enclosing `no_backprop_mode`, ours or Chainer's. 'on' still builds no graph."""
    with _backprop_for_auto(True), chainer.force_backprop_mode():
        yield


@contextlib.contextmanager
def _backprop_for_auto(enabled: bool) -> Iterator[None]:
    volatile_hook.install()
    backprop = volatile_hook.backprop
    previous, backprop.for_auto = backprop.for_auto, enabled
    try:
        yield
    finally:
        backprop.for_auto = previous
