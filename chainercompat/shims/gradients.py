"""The gradient methods of a v1 optimizer. Unlike hooks, they act once, where they are called."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import chainer
import numpy
from chainer import cuda

from chainercompat.shims.values import is_writable


def compute_grads_norm(optimizer: chainer.Optimizer) -> float:
    """The L2 norm of all the gradients of the optimizer's link, taken together."""
    flat = (param.grad.ravel() for param in optimizer.target.params() if param.grad is not None)
    return numpy.sqrt(sum(float(grad.dot(grad)) for grad in flat))


def clip_grads(optimizer: chainer.Optimizer, maxnorm: float) -> None:
    """Scale the gradients down so that their norm is at most `maxnorm`."""
    norm = compute_grads_norm(optimizer)
    if norm > maxnorm:
        for _, grad in _editable_gradients(optimizer.target):
            grad *= float(maxnorm / norm)


def weight_decay(optimizer: chainer.Optimizer, decay: float) -> None:
    """Add `decay` times each parameter to its gradient."""
    for data, grad in _editable_gradients(optimizer.target):
        grad += float(decay) * data


def _editable_gradients(link: chainer.Link) -> Iterator[tuple[Any, Any]]:
    """Each parameter's array and gradient, with the device of both made current."""
    params = [param for param in link.params() if param.data is not None]
    # After `cleargrads`, backward may leave no gradient, one array for two parameters, or a view.
    owners: dict[int, chainer.Variable] = {}
    for param in params:
        with cuda.get_device_from_array(param.data):
            if param.grad is None:
                param.grad = cuda.get_array_module(param.data).zeros_like(param.data)
            base = param.grad if param.grad.base is None else param.grad.base
            if owners.setdefault(id(base), param) is not param or not is_writable(param.grad):
                param.grad = param.grad.copy()
    for param in params:
        with cuda.get_device_from_array(param.data):
            yield param.data, param.grad
