"""Copying links, their values and their gradients without the sharing that later Chainer adds."""

from __future__ import annotations

import inspect
from typing import Any

import chainer
from chainer import cuda

from chainercompat.v1.lazy_params import initialize
from chainercompat.v1.order import LinkT

_COPIES_PERSISTENTS = "copy_persistent" in inspect.signature(chainer.Link.copyparams).parameters


def copyparams(link: chainer.Link, source: chainer.Link) -> None:
    """Copy parameters alone, and draw no random numbers for those that are still lazy."""
    originals = dict(source.namedparams())
    for path, param in link.namedparams():
        if param.data is None and originals[path].data is not None:
            initializer = param.initializer
            param.initializer = chainer.initializers.NaN(originals[path].dtype)
            initialize(param, originals[path].shape)
            param.initializer = initializer
    if _COPIES_PERSISTENTS:
        link.copyparams(source, copy_persistent=False)
    else:
        link.copyparams(source)


def addgrads(link: chainer.Link, source: chainer.Link) -> None:
    """Add gradients. A cleared one gets a copy, where later Chainer takes the source's array."""
    cleared = [param for param in link.params() if param.data is not None and param.grad is None]
    link.addgrads(source)
    for param in cleared:
        if param.grad is not None:
            param.grad = param.grad.copy()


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
