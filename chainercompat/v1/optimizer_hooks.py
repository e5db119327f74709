"""v1's optimizer hooks, each called with the optimizer and not once per parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import chainer
from chainer import cuda

from chainercompat.v1 import order


def _arrays(opt: chainer.Optimizer) -> Iterator[tuple[Any, Any]]:
    """Each parameter's value and gradient, with its device current."""
    for param in order.params(opt.target):
        with cuda.get_device_from_array(param.data):
            yield param.data, param.grad


def gradient_norm(opt: chainer.Optimizer) -> float:
    return math.sqrt(sum(float(grad.ravel().dot(grad.ravel())) for _, grad in _arrays(opt)))


def exponential_decay_noise(xp: Any, shape: Any, dtype: Any, hook: Any, opt: Any) -> Any:
    variance = hook.eta / (1 + opt.t) ** 0.55
    return xp.random.normal(0, math.sqrt(variance), shape).astype(dtype)


class WeightDecay:
    name = "WeightDecay"

    def __init__(self, rate: float) -> None:
        self.rate = rate

    def kernel(self) -> Any:
        return cuda.elementwise("T x, T rate", "T grad", "grad += rate * x", "add_scaled")

    def __call__(self, opt: chainer.Optimizer) -> None:
        for value, grad in _arrays(opt):
            grad += self.rate * value


class Lasso:
    name = "Lasso"
    kernel = WeightDecay.kernel

    def __init__(self, rate: float) -> None:
        self.rate = rate

    def __call__(self, opt: chainer.Optimizer) -> None:
        for value, grad in _arrays(opt):
            grad += self.rate * cuda.get_array_module(value).sign(value)


class GradientClipping:
    name = "GradientClipping"

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold

    def __call__(self, opt: chainer.Optimizer) -> None:
        norm = gradient_norm(opt)
        if norm > self.threshold:
            for _, grad in _arrays(opt):
                grad *= self.threshold / norm


class GradientHardClipping:
    name = "GradientHardClipping"

    def __init__(self, lower_bound: float, upper_bound: float) -> None:
        self.lower_bound = lower_bound
        self.upper_bound = upper_bound

    def __call__(self, opt: chainer.Optimizer) -> None:
        for _, grad in _arrays(opt):
            grad.clip(self.lower_bound, self.upper_bound, out=grad)


class GradientNoise:
    name = "GradientNoise"

    def __init__(
        self, eta: float, noise_func: Callable[..., Any] = exponential_decay_noise
    ) -> None:
        self.eta = eta
        self.noise_func = noise_func

    def __call__(self, opt: chainer.Optimizer) -> None:
        for _, grad in _arrays(opt):
            grad += self.noise_func(cuda.get_array_module(grad), grad.shape, grad.dtype, self, opt)
