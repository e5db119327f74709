"""A Function object, as v1 had for every function, on top of today's lower-case function."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.functions as F

Arrays = tuple[Any, ...]


class Builtin(chainer.Function):
    """Callable, and open to subclasses that override or extend `forward*` and `backward*`."""

    def __call__(self, *inputs: Any) -> Any:
        if not type(self).__module__.startswith("chainercompat."):
            return super().__call__(*inputs)
        outputs = self._compute(*inputs)
        self._remember(_arrays(inputs), _arrays(outputs))
        return outputs

    def forward_cpu(self, inputs: Arrays) -> Arrays:
        with chainer.no_backprop_mode():
            outputs = _arrays(self._compute(*inputs))
        self._remember(inputs, outputs)
        return outputs

    def backward_cpu(self, inputs: Arrays, grad_outputs: Arrays) -> Arrays:
        # The graph is built anew: a subclass may pass other inputs than it gave `forward`.
        variables = [chainer.Variable(x) for x in inputs]
        with chainer.force_backprop_mode():
            pairs = zip(_as_tuple(self._compute(*variables)), grad_outputs)
            terms = [F.sum(y * gy) for y, gy in pairs if gy is not None]
            total = sum(terms[1:], terms[0])
        total.backward()
        return tuple(x.grad for x in variables)

    forward_gpu, backward_gpu = forward_cpu, backward_cpu

    def _compute(self, *inputs: Any) -> Any:
        """Applies today's function. For the same inputs it must give the same outputs."""
        raise NotImplementedError

    def _remember(self, inputs: Arrays, outputs: Arrays) -> None:
        """Sets the attributes that v1's object had after a call."""


def _as_tuple(values: Any) -> Arrays:
    return values if isinstance(values, tuple) else (values,)


def _arrays(values: Any) -> Arrays:
    return tuple(x.data if isinstance(x, chainer.Variable) else x for x in _as_tuple(values))
