"""v1's nine optimizers. The keys of each state are those in the files that v1 saved."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import chainer
import numpy
from chainer import cuda

from chainercompat.v1.optimizer import GradientMethod, State


class _Formula(GradientMethod):
    """An optimizer whose step is one array formula, the same for NumPy and CuPy."""

    _initial_state: ClassVar[dict[str, float]] = {}

    def init_state(self, param: chainer.Parameter, state: State) -> None:
        xp = cuda.get_array_module(param.data)
        with cuda.get_device_from_array(param.data):
            for key, value in self._initial_state.items():
                state[key] = xp.full_like(param.data, value)

    def update_one_cpu(self, param: chainer.Parameter, state: State) -> None:
        value = param.data
        value -= self._descent(numpy, param.grad, state)

    def update_one_gpu(self, param: chainer.Parameter, state: State) -> None:
        value = param.data
        value -= self._descent(cuda.cupy, param.grad, state)

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        """Advance `state`, and return what to subtract from the parameter."""
        raise NotImplementedError


def _decay_and_add(total: Any, decay: float, addend: Any) -> Any:
    total *= decay
    total += addend
    return total


def _average_square(mean: Any, decay: float, sample: Any) -> Any:
    return _decay_and_add(mean, decay, (1 - decay) * sample * sample)


class SGD(_Formula):
    def __init__(self, lr: float = 0.01) -> None:
        self.lr = lr

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        return self.lr * grad


class _Momentum(_Formula):
    _initial_state: ClassVar = {"v": 0}

    def __init__(self, lr: float = 0.01, momentum: float = 0.9) -> None:
        self.lr, self.momentum = lr, momentum

    def _velocity(self, grad: Any, state: State) -> Any:
        return _decay_and_add(state["v"], self.momentum, -self.lr * grad)


class MomentumSGD(_Momentum):
    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        return -self._velocity(grad, state)


class NesterovAG(_Momentum):
    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        look_ahead = self.momentum**2 * self._velocity(grad, state)
        return (1 + self.momentum) * self.lr * grad - look_ahead


class AdaGrad(_Formula):
    _initial_state: ClassVar = {"h": 0}

    def __init__(self, lr: float = 0.001, eps: float = 1e-8) -> None:
        self.lr, self.eps = lr, eps

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        state["h"] += xp.square(grad)
        return self.lr * grad / (xp.sqrt(state["h"]) + self.eps)


class AdaDelta(_Formula):
    _initial_state: ClassVar = {"msg": 0, "msdx": 0}

    def __init__(self, rho: float = 0.95, eps: float = 1e-6) -> None:
        self.rho, self.eps = rho, eps

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        mean_square = _average_square(state["msg"], self.rho, grad)
        descent = xp.sqrt((state["msdx"] + self.eps) / (mean_square + self.eps)) * grad
        _average_square(state["msdx"], self.rho, descent)
        return descent


class RMSprop(_Formula):
    _initial_state: ClassVar = {"ms": 0}

    def __init__(self, lr: float = 0.01, alpha: float = 0.99, eps: float = 1e-8) -> None:
        self.lr, self.alpha, self.eps = lr, alpha, eps

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        mean_square = _average_square(state["ms"], self.alpha, grad)
        return self.lr * grad / (xp.sqrt(mean_square) + self.eps)


class RMSpropGraves(_Formula):
    _initial_state: ClassVar = {"n": 0, "g": 0, "delta": 0}

    def __init__(
        self, lr: float = 1e-4, alpha: float = 0.95, momentum: float = 0.9, eps: float = 1e-4
    ) -> None:
        self.lr, self.alpha, self.momentum, self.eps = lr, alpha, momentum, eps

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        mean_square = _average_square(state["n"], self.alpha, grad)
        mean = _decay_and_add(state["g"], self.alpha, (1 - self.alpha) * grad)
        deviation = xp.sqrt(mean_square - mean * mean + self.eps)
        return -_decay_and_add(state["delta"], self.momentum, -self.lr * grad / deviation)


class Adam(_Formula):
    _initial_state: ClassVar = {"m": 0, "v": 0}

    def __init__(
        self, alpha: float = 0.001, beta1: float = 0.9, beta2: float = 0.999, eps: float = 1e-8
    ) -> None:
        self.alpha, self.beta1, self.beta2, self.eps = alpha, beta1, beta2, eps

    @property
    def lr(self) -> float:
        """The step size at update `t`, corrected for the bias of both averages."""
        return self.alpha * math.sqrt(1 - self.beta2**self.t) / (1 - self.beta1**self.t)

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        for key, decay, sample in (("m", self.beta1, grad), ("v", self.beta2, grad * grad)):
            state[key] += (1 - decay) * (sample - state[key])
        return self.lr * state["m"] / (xp.sqrt(state["v"]) + self.eps)


class SMORMS3(_Formula):
    _initial_state: ClassVar = {"mem": 1, "g": 0, "g2": 0}

    def __init__(self, lr: float = 0.001, eps: float = 1e-16) -> None:
        self.lr, self.eps = lr, eps

    def _descent(self, xp: Any, grad: Any, state: State) -> Any:
        weight = 1 / (state["mem"] + 1)
        decay = 1 - weight
        mean = _decay_and_add(state["g"], decay, weight * grad)
        mean_square = _decay_and_add(state["g2"], decay, weight * grad * grad)
        signal = mean * mean / (mean_square + self.eps)
        _decay_and_add(state["mem"], 1 - signal, 1)
        return grad * xp.minimum(signal, self.lr) / (xp.sqrt(mean_square) + self.eps)
