"""v1's lazy parameters: declared by name, and given a shape by a later `add_param`."""

from __future__ import annotations

from typing import Any

import chainer
import numpy

from chainercompat.v1.order import PENDING


def add_uninitialized_param(link: chainer.Link, name: str) -> None:
    # An empty Parameter stands in, so that stock optimizers and serializers find it.
    link.add_param(name)
    vars(link)[PENDING] = (*vars(link).get(PENDING, ()), name)


def has_uninitialized_params(link: chainer.Link) -> bool:
    """Whether one of the link's own parameters, not a child's, has no value yet."""
    return any(getattr(link, name).data is None for name in link._params)


def add_param(
    link: chainer.Link, name: str, shape: Any, dtype: Any = numpy.float32, initializer: Any = None
) -> None:
    """`link.add_param`, which may also fill a lazy parameter."""
    if name not in link._params or getattr(link, name).data is not None:
        link.add_param(name, shape, dtype, initializer)
        return
    param = getattr(link, name)
    param.initializer = chainer.initializers.NaN(dtype) if initializer is None else initializer
    initialize(param, shape)
    vars(link)[PENDING] = tuple(other for other in vars(link).get(PENDING, ()) if other != name)
    vars(link)[name] = vars(link).pop(name)  # It is registered now, so after the others.


def initialize(param: chainer.Parameter, shape: Any) -> None:
    """`param.initialize`, with a gradient of the dtype that the initializer gives."""
    if param._grad_initializer is not None:
        param._grad_initializer.dtype = getattr(param.initializer, "dtype", None)
    param.initialize(shape)
