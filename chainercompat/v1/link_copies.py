"""Copying links, their values and their gradients without the sharing that later Chainer adds."""

from __future__ import annotations

import inspect
from typing import Any

import chainer
from chainer import cuda
from chainer.utils import force_array

from chainercompat.v1.lazy_params import initialize
from chainercompat.v1.order import LinkT, registered_params

_COPIES_PERSISTENTS = "copy_persistent" in inspect.signature(chainer.Link.copyparams).parameters
_BASES = (chainer.Link, chainer.Chain, chainer.ChainList)


def copyparams(link: chainer.Link, source: chainer.Link) -> None:
    """Copy parameters alone. A lazy one draws no random numbers, and `source` need not have it."""
    if _overrides(link, "copyparams"):
        originals = dict(source.namedparams())
        for path, param in link.namedparams():
            _give_shape(param, originals.get(path))
        link.copyparams(source, **({"copy_persistent": False} if _COPIES_PERSISTENTS else {}))
        return
    for name in link._params:
        param = vars(link)[name]
        _give_shape(param, vars(source).get(name))
        if param.data is not None:
            param.copydata(vars(source)[name])
    for child, original in _paired_children(link, source):
        copyparams(child, original)


def addgrads(link: chainer.Link, source: chainer.Link) -> None:
    """Add gradients of any float type. A cleared one gets a copy, and a lazy parameter stays so."""
    if _overrides(link, "addgrads"):
        cleared = [it for it in link.params() if it.data is not None and it.grad is None]
        link.addgrads(source)
        for param in cleared:
            if param.grad is not None:
                param.grad = param.grad.copy()
        return
    for name in registered_params(link):
        _add_grad(vars(link)[name], vars(source)[name].grad)
    for child, original in _paired_children(link, source):
        addgrads(child, original)


def _overrides(link: chainer.Link, method: str) -> bool:
    return all(getattr(type(link), method) is not getattr(base, method) for base in _BASES)


def _paired_children(link: chainer.Link, source: chainer.Link) -> list[tuple[Any, Any]]:
    if isinstance(link, chainer.ChainList):
        return [(child, source[index]) for index, child in enumerate(link._children)]
    return [(vars(link)[name], vars(source)[name]) for name in getattr(link, "_children", ())]


def _give_shape(param: chainer.Parameter, original: chainer.Parameter | None) -> None:
    if param.data is None and original is not None and original.data is not None:
        initializer = param.initializer
        param.initializer = chainer.initializers.NaN(original.dtype)
        initialize(param, original.shape)
        param.initializer = initializer


def _add_grad(param: chainer.Parameter, addend: Any) -> None:
    if addend is None:
        return
    with cuda.get_device_from_array(param.data):
        addend = on_device_of(param.data, addend)
        # Never in place: the old array may be read-only, or another parameter's too.
        total = addend if param.grad is None else param.grad + addend
        param.grad = force_array(total).astype(param.dtype)


def copy_link(link: LinkT) -> LinkT:
    """`link.copy()`: arrays are shared, but `param.data = ..` changes only one of the two links."""
    copied = link.copy()
    for param in copied.params():
        param._data = list(param._data)
    return copied


def on_device_of(array: Any, source: Any) -> Any:
    """`source`, moved to where `array` lives."""
    device = cuda.get_device_from_array(array)
    return cuda.to_cpu(source) if device.id < 0 else cuda.to_gpu(source, device)
