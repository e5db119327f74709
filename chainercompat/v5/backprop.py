"""`Variable.backward`, leaving the root its gradient."""

from __future__ import annotations

from typing import Any

import chainer


def backward(y: Any, *args: Any, **kwargs: Any) -> None:
    """`y.backward(..)`, after which `y.grad` is what the pass started from."""
    if y.creator is None:
        return
    if y.grad is None and y.size == 1:
        y.grad = chainer.backend.get_array_module(y.array).ones_like(y.array)
    root_grad = y.grad_var
    y.backward(*args, **kwargs)
    y.grad_var = root_grad
