"""Teaches Chainer to carry `volatile` from a function's inputs to its outputs.

A Variable keeps the flag's value in `_volatile`, so its pickle names nothing of ours.
"""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import chainer

from chainercompat.v1.flag import Flag

Method = Callable[..., Any]


class _Backprop(threading.local):
    """Apart from `config.enable_backprop`, since only 'auto' inputs obey it."""

    for_auto = True


backprop = _Backprop()


@functools.cache
def install() -> None:
    variable, parameter = chainer.Variable, chainer.Parameter
    variable._volatile = False
    parameter._volatile = None
    variable.volatile = property(_read, _write)
    variable.__init__ = _auto_inside_chainer(variable.__init__)
    variable.__reduce__ = _keeping_flag(variable.__reduce__)
    parameter.__reduce__ = _keeping_flag(parameter.__reduce__)
    if hasattr(chainer, "FunctionNode"):
        chainer.FunctionNode.apply = _propagating(chainer.FunctionNode.apply)
    else:
        call = chainer.Function.__call__
        apply = _propagating(lambda function, inputs: call(function, *inputs))
        chainer.Function.__call__ = lambda function, *inputs: apply(function, inputs)


def _read(variable: Any) -> Flag:
    return Flag(variable._volatile)


def _write(variable: Any, flag: Any) -> None:
    variable._volatile = Flag(flag).value


def _auto_inside_chainer(init: Method) -> Method:
    """What Chainer makes for itself (a wrapped array, an LSTM's first state) was 'auto' in v1."""

    @functools.wraps(init)
    def __init__(self: Any, data: Any = None, **kwargs: Any) -> None:
        init(self, data, **kwargs)
        # No v1 code says `requires_grad`, so most calls need no costly look at their caller.
        if "requires_grad" in kwargs or _is_chainers(sys._getframe(1)):
            self._volatile = None

    return __init__


def _is_chainers(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").startswith("chainer.")


def _keeping_flag(reduce: Method) -> Method:
    return lambda self: (*reduce(self), {"_volatile": self._volatile})


def _propagating(apply: Method) -> Method:
    @functools.wraps(apply)
    def propagate(function: Any, inputs: Sequence[Any]) -> Any:
        # v1 refused to mix 'on' with 'off'. Here 'on' wins: a migration may leave a Variable
        # without its flag where the flag decided nothing.
        volatile = None
        for x in inputs:
            value = getattr(x, "_volatile", None)
            if value is not None:
                volatile = value
                if value:
                    break
        if volatile or (volatile is None and not backprop.for_auto):
            with chainer.using_config("enable_backprop", False):
                outputs = apply(function, inputs)
        else:
            outputs = apply(function, inputs)
        for y in outputs if isinstance(outputs, tuple) else (outputs,):
            y._volatile = volatile
        return outputs

    return propagate
