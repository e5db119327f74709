"""Functions whose values are unchanged, but whose gradient was defined otherwise at some points."""

from __future__ import annotations

from typing import Any

import chainer
from chainer.cuda import get_array_module
from chainer.utils import force_array, type_check

Arrays = tuple[Any, ...]


class _Unary(chainer.Function):
    """A function of one float array. Old-style, so that it runs on every version."""

    def check_type_forward(self, in_types: Any) -> None:
        type_check.expect(in_types.size() == 1, in_types[0].dtype.kind == "f")

    def forward(self, inputs: Arrays) -> Arrays:
        (x,) = inputs
        return (force_array(self.value(get_array_module(x), x), x.dtype),)

    def backward(self, inputs: Arrays, grad_outputs: Arrays) -> Arrays:
        (x,), (gy,) = inputs, grad_outputs
        return (force_array(self.gradient(get_array_module(x), x, gy), x.dtype),)

    def value(self, xp: Any, x: Any) -> Any:
        raise NotImplementedError

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        raise NotImplementedError


class LeakyReLU(_Unary):
    def __init__(self, slope: float) -> None:
        self.slope = slope

    def value(self, xp: Any, x: Any) -> Any:
        return self.gradient(xp, x, x)

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        return xp.where(x < 0, gy * x.dtype.type(self.slope), gy)


class ELU(_Unary):
    def __init__(self, alpha: float) -> None:
        self.alpha = float(alpha)

    def value(self, xp: Any, x: Any) -> Any:
        return xp.where(x < 0, self.alpha * (xp.exp(xp.minimum(x, 0)) - 1), x)

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        return xp.where(x < 0, gy * (self.alpha * xp.exp(xp.minimum(x, 0))), gy)


class Clip(_Unary):
    def __init__(self, x_min: float, x_max: float) -> None:
        self.x_min, self.x_max = float(x_min), float(x_max)

    def value(self, xp: Any, x: Any) -> Any:
        return xp.clip(x, self.x_min, self.x_max)

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        return gy * ((x > self.x_min) & (x < self.x_max))


class Round(_Unary):
    def __init__(self, direction: str) -> None:
        self.direction = direction

    def value(self, xp: Any, x: Any) -> Any:
        return getattr(xp, self.direction)(x)

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        return xp.zeros_like(x)


class NormalizeL2(_Unary):
    # Or onnx_chainer would take it for Chainer's class of this name.
    custom_function_node_name = "v1.normalize"

    def __init__(self, eps: float, axis: int) -> None:
        self.eps, self.axis = eps, axis

    def value(self, xp: Any, x: Any) -> Any:
        return x / self._padded_norm(xp, x)

    def gradient(self, xp: Any, x: Any, gy: Any) -> Any:
        norm = self._padded_norm(xp, x)
        y = x / norm
        return (gy - y * (y * gy).sum(axis=self.axis, keepdims=True)) / norm

    def _padded_norm(self, xp: Any, x: Any) -> Any:
        return xp.sqrt((x * x).sum(axis=self.axis, keepdims=True)) + self.eps


def leaky_relu(x: Any, slope: float = 0.2) -> Any:
    """The gradient at 0 is 1, not `slope`. A blank patch of input and a zero bias give such a 0."""
    return LeakyReLU(slope)(x)


def elu(x: Any, alpha: float = 1.0) -> Any:
    """The gradient at 0 is 1, not `alpha`."""
    return ELU(alpha)(x)


def clip(x: Any, x_min: float, x_max: float) -> Any:
    """The gradient on a bound is 0."""
    return Clip(x_min, x_max)(x)


def floor(x: Any) -> Any:
    """The result stays in the graph, and gives `x` a gradient of zeros."""
    return Round("floor")(x)


def ceil(x: Any) -> Any:
    """The result stays in the graph, and gives `x` a gradient of zeros."""
    return Round("ceil")(x)


def normalize(x: Any, eps: float = 1e-5, axis: int = 1) -> Any:
    """The gradient takes `norm + eps` for the norm throughout."""
    return NormalizeL2(eps, axis)(x)
