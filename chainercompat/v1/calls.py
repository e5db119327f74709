"""Calls with v1's arguments, where only the running program knows what is being called."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import chainer

from chainercompat.v1 import mode_functions, volatile_hook
from chainercompat.v1.flag import ON


class _Signature(NamedTuple):
    """Where a method of a stock link took its mode in v1."""

    position: int
    flag: str
    default: bool | None  # None leaves the choice to the link's `train` attribute.
    later: tuple[str, ...] = ()  # The parameters after the flag.


_SIGNATURES = {
    ("BatchNormalization", "__call__"): _Signature(1, "test", False, ("finetune",)),
    ("InceptionBN", "__call__"): _Signature(1, "test", None),
    ("NStepRNNBase", "__call__"): _Signature(2, "train", True),
    ("NStepGRUBase", "__call__"): _Signature(2, "train", True),
    ("NStepLSTMBase", "__call__"): _Signature(3, "train", True),
    ("CaffeFunction", "__call__"): _Signature(3, "train", True),
    ("GoogLeNet", "__call__"): _Signature(2, "train", False),
    ("GoogLeNet", "extract"): _Signature(3, "train", False, ("volatile",)),
    ("VGG16Layers", "__call__"): _Signature(2, "test", True),
    ("VGG16Layers", "extract"): _Signature(3, "test", True, ("volatile",)),
    ("ResNetLayers", "__call__"): _Signature(2, "test", True),
    ("ResNetLayers", "extract"): _Signature(3, "test", True, ("volatile",)),
    ("BuildingBlock", "__call__"): _Signature(1, "test", True),
    ("BottleneckA", "__call__"): _Signature(1, "test", True),
    ("BottleneckB", "__call__"): _Signature(1, "test", True),
}
_MODE_FUNCTIONS = {
    getattr(chainer.functions, name): shim
    for name, shim in vars(mode_functions).items()
    if name in ("dropout", "zoneout") or name.startswith("n_step_")
}


def call(callee: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls `callee` as v1 would.

    A stock link or function that took `train` or `test` runs in the mode that the argument, or its
    v1 default, asks for. Anything else, a subclass with its own `__call__` too, is called as is.
    """
    if isinstance(callee, chainer.Link):
        return _call_link(callee, type(callee).__call__, callee, args, kwargs)
    if isinstance(callee, MethodType) and isinstance(callee.__self__, chainer.Link):
        return _call_link(callee.__self__, callee.__func__, callee, args, kwargs)
    if isinstance(callee, functools.partial):
        return call(callee.func, *callee.args, *args, **{**callee.keywords, **kwargs})
    if isinstance(callee, FunctionType):
        if callee.__name__ == "__call__" and args:  # `L.BatchNormalization.__call__(self, x)`
            return call(MethodType(callee, args[0]), *args[1:], **kwargs)
        if _is_stock(callee):
            kwargs.pop("use_cudnn", None)
            callee = _MODE_FUNCTIONS.get(callee, callee)
    return callee(*args, **kwargs)


def _call_link(
    link: Any,
    method: Callable[..., Any],
    callee: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    if isinstance(link, chainer.links.Parameter):
        volatile_hook.install()  # The stock link still assigns its argument to `.volatile`.
    signature = _signature_of(link.__class__, method)
    if signature is None:
        return callee(*args, **kwargs)

    names, values = (signature.flag, *signature.later), args[signature.position :]
    if len(values) > len(names):
        raise TypeError(f"{type(link).__name__} got {len(values) - len(names)} arguments too many")
    options = dict(**dict(zip(names, values)), **kwargs)
    flag = options.pop(signature.flag, signature.default)
    if flag is None and signature.default is None:
        flag = not getattr(link, "train", True)
    if _takes(method, signature.flag):  # One of our links, where no flag would mean the config.
        return callee(*args[: signature.position], **options, **{signature.flag: bool(flag)})

    volatile = "volatile" in signature.later and options.pop("volatile", False) == ON
    backprop = chainer.no_backprop_mode() if volatile else contextlib.nullcontext()
    with chainer.using_config("train", bool(flag) == (signature.flag == "train")), backprop:
        return callee(*args[: signature.position], **options)


@functools.cache
def _signature_of(link_class: type, method: Callable[..., Any]) -> _Signature | None:
    """None if the method never took a mode, or is the user's own."""
    if getattr(method, "__module__", "").partition(".")[0] not in ("chainer", "chainercompat"):
        return None
    for base in filter(_is_stock, link_class.__mro__):
        if signature := _SIGNATURES.get((base.__name__, method.__name__)):
            return signature
    return None


@functools.cache
def _takes(method: Callable[..., Any], parameter: str) -> bool:
    return parameter in inspect.signature(method).parameters


def _is_stock(definition: Any) -> bool:
    return (definition.__module__ or "").startswith("chainer.")
