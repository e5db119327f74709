"""v1's optimizer base classes, which own their state and keep it by parameter path.

They never touch `Parameter.update_rule`, so any number of them, and a stock optimizer too, can be
set up on one link.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any

import chainer
import numpy
from chainer import cuda

from chainercompat.shims.values import ARRAYS
from chainercompat.v1 import optimizer_hooks, order
from chainercompat.v1.link_copies import on_device_of

State = dict[str, Any]


def accumulate_grads(optimizer: chainer.Optimizer, grads: Iterable[Any]) -> None:
    """Add `grads`, given in registration order, to the gradients of any optimizer's target."""
    for param, addend in zip(order.params(optimizer.target), grads):
        with cuda.get_device_from_array(param.grad):
            param.grad += on_device_of(param.grad, addend)


class Optimizer(chainer.Optimizer):
    # There is no `__init__`, because subclasses written for v1 do not call it.

    def setup(self, link: chainer.Link) -> None:
        if not isinstance(link, chainer.Link):
            raise TypeError(f"an optimizer is set up on a link, not on {type(link).__name__}")
        self.target = link
        self.t = self.epoch = 0
        self._states: dict[str, State] = {}
        self._hooks: OrderedDict[str, Any] = OrderedDict()
        self.prepare()

    def prepare(self) -> None:
        """Give each new parameter a state, and move the others' to where the parameter is."""
        for path, param in order.namedparams(self.target):
            state = self._states.get(path)
            if state is None:
                state = {}
                self.init_state(param, state)
                self._states[path] = state
            elif cuda.available:
                for key, value in state.items():
                    if isinstance(value, ARRAYS):
                        state[key] = on_device_of(param.data, value)

    def init_state(self, param: chainer.Parameter, state: State) -> None:
        with cuda.get_device_from_array(param.data) as device:
            (self.init_state_cpu if device.id < 0 else self.init_state_gpu)(param, state)

    def init_state_cpu(self, param: chainer.Parameter, state: State) -> None:
        pass

    def init_state_gpu(self, param: chainer.Parameter, state: State) -> None:
        pass

    def new_epoch(self, auto: bool = False) -> None:
        # Later updaters count epochs with `auto`. In v1 only the program did.
        if not auto:
            self.epoch += 1

    def add_hook(self, hook: Any, name: str | None = None) -> None:
        if not callable(hook):
            raise TypeError(f"a hook must be callable, and {hook!r} is not")
        if "_hooks" not in vars(self):
            raise RuntimeError("add_hook needs an optimizer that is set up")
        name = hook.name if name is None else name
        if name in self._hooks:
            raise KeyError(f"the optimizer already has a hook named {name!r}")
        self._hooks[name] = hook

    def remove_hook(self, name: str) -> None:
        del self._hooks[name]

    def call_hooks(self) -> None:
        for hook in self._hooks.values():
            self._run_hook(hook)

    def _run_hook(self, hook: Any) -> None:
        if getattr(hook, "call_for_each_param", False):
            # Of the update rule that they expect, stock hooks read only `t`.
            for param in order.params(self.target):
                hook(self, param)
        else:
            hook(self)

    def serialize(self, serializer: chainer.AbstractSerializer) -> None:
        for counter in ("t", "epoch"):
            setattr(self, counter, serializer(counter, getattr(self, counter)))
        for path, state in self._states.items():
            section = serializer[path]
            state.update({key: section(key, value) for key, value in state.items()})

    def zero_grads(self) -> None:
        self.target.zerograds()

    def compute_grads_norm(self) -> numpy.float64:
        return numpy.float64(optimizer_hooks.gradient_norm(self))

    def clip_grads(self, maxnorm: float) -> None:
        optimizer_hooks.GradientClipping(maxnorm)(self)

    def weight_decay(self, decay: float) -> None:
        optimizer_hooks.WeightDecay(decay)(self)

    def accumulate_grads(self, grads: Iterable[Any]) -> None:
        accumulate_grads(self, grads)


class GradientMethod(Optimizer, chainer.GradientMethod):
    _use_cleargrads = False

    def use_cleargrads(self, use: bool = True) -> None:
        self._use_cleargrads = use

    def update(self, lossfun: Callable[..., Any] | None = None, *args: Any, **kwds: Any) -> None:
        if lossfun is not None:
            self._backward(lossfun(*args, **kwds))
        self.reallocate_cleared_grads()
        self.call_hooks()
        self.prepare()
        self.t += 1
        for path, param in order.namedparams(self.target):
            self.update_one(param, self._states[path])

    def _backward(self, loss: chainer.Variable) -> None:
        (self.target.cleargrads if self._use_cleargrads else self.target.zerograds)()
        arrays = [(param, param.grad) for param in self.target.params(include_uninit=False)]
        loss.backward()
        # v1 added into these arrays, and a hook may have kept one.
        for param, array in arrays:
            if array is not None and param.grad is not array:
                array[...] = param.grad
                param.grad = array

    def reallocate_cleared_grads(self) -> None:
        for param in order.params(self.target):
            if param.grad is None:
                with cuda.get_device_from_array(param.data):
                    param.grad = cuda.get_array_module(param.data).zeros_like(param.data)

    def _run_hook(self, hook: Any) -> None:
        super()._run_hook(hook)
        self.reallocate_cleared_grads()

    def update_one(self, param: chainer.Parameter, state: State) -> None:
        if isinstance(param.data, numpy.ndarray):
            self.update_one_cpu(param, state)
        else:
            with cuda.get_device_from_array(param.data):
                self.update_one_gpu(param, state)

    def update_one_cpu(self, param: chainer.Parameter, state: State) -> None:
        raise NotImplementedError(f"{type(self).__name__} defines no update_one_cpu")

    def update_one_gpu(self, param: chainer.Parameter, state: State) -> None:
        raise NotImplementedError(f"{type(self).__name__} defines no update_one_gpu")
