"""`using_config`: Chainer's own from v2 on, and the switches that mean the same on v1."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import chainer
from chainer import functions, links

from chainercompat.shims.version import ON_V1

# These choose between ways to compute the same thing, and v1 has only one way.
_TUNING = ("autotune", "cudnn_deterministic", "use_cudnn_tensor_core", "use_ideep")


def using_config(name: str, value: Any) -> contextlib.AbstractContextManager[Any]:
    """Set one entry of Chainer's configuration for the length of a `with` block."""
    if not ON_V1:
        return chainer.using_config(name, value)
    if name == "train":
        return _default_mode(bool(value))
    if name == "enable_backprop":
        return chainer.force_backprop_mode() if value else chainer.no_backprop_mode()
    if name == "debug":
        return chainer.DebugMode(value)
    if name == "type_check":
        return _assigned(chainer.Function, "type_check_enable", value)
    if name == "use_cudnn":
        usable = chainer.cuda.cudnn_enabled and value != "never"
        return _assigned(chainer.cuda, "cudnn_enabled", usable)
    if name in _TUNING:
        return contextlib.nullcontext()
    raise ValueError(f"Chainer {chainer.__version__} has nothing like the setting {name!r}")


@contextlib.contextmanager
def _assigned(owner: Any, attribute: str, value: Any) -> Iterator[None]:
    before = getattr(owner, attribute)
    setattr(owner, attribute, value)
    try:
        yield
    finally:
        setattr(owner, attribute, before)


@contextlib.contextmanager
def _default_mode(train: bool) -> Iterator[None]:
    """v1 has no global mode, so change the default of each `train=` and `test=` that it replaced.

    That reaches a function however it was imported, and an explicit argument still wins.
    """
    mode = {"train": train, "test": not train}
    with contextlib.ExitStack() as stack:
        for function in _functions_with_a_mode():
            code, defaults = function.__code__, function.__defaults__
            names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
            changed = tuple(mode.get(name, default) for name, default in zip(names, defaults))
            stack.enter_context(_assigned(function, "__defaults__", changed))
        yield


def _functions_with_a_mode() -> Iterator[Any]:
    yield from (functions.dropout, functions.zoneout)
    for cell in ("rnn", "birnn", "gru", "bigru", "lstm", "bilstm"):
        yield getattr(functions, f"n_step_{cell}")
    recurrent = (links.NStepRNNTanh, links.NStepGRU, links.NStepLSTM)
    for link in (links.BatchNormalization, links.InceptionBN, *recurrent):
        yield link.__call__
