"""Copying links, their values and their gradients without the sharing that later Chainer adds."""

from __future__ import annotations

import inspect
from typing import Any

import chainer
from chainer import cuda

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
    """`addgrad` for each parameter, of any float type. A lazy one stays so."""
    if _overrides(link, "addgrads"):
        cleared = [it for it in link.params() if it.data is not None and it.grad is None]
        link.addgrads(source)
        for param in cleared:
            if param.grad is not None:
                param.grad = param.grad.copy()
        return
    for name in registered_params(link):
        addgrad(vars(link)[name], vars(source)[name])
    for child, original in _paired_children(link, source):
        addgrads(child, original)


def addgrad(variable: chainer.Variable, source: chainer.Variable) -> None:
    """Add into the gradient's own array. A cleared one gets a copy, not the array of `source`."""
    if source.grad is None:
        return
    with cuda.get_device_from_array(variable.data):
        addend, grad = on_device_of(variable.data, source.grad), variable.grad
        if grad is None:
            variable.grad = addend.astype(variable.dtype)
        else:
            grad = grad if getattr(grad.flags, "writeable", True) else grad.copy()
            grad += addend
            variable.grad = grad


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
