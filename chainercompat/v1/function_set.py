"""`FunctionSet`: the Chain of early v1, which registers every link assigned to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import chainer

from chainercompat.v1 import order
from chainercompat.v1.link_copies import on_device_of


class FunctionSet(chainer.Chain):
    def __init__(self, **links: Any) -> None:
        super().__init__()
        for name, link in links.items():
            setattr(self, name, link)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, chainer.Link):
            # Not through init_scope, which refuses to replace a link.
            replaced = vars(self).get(name)
            if isinstance(replaced, chainer.Link):
                replaced.name = None
            value.name = name
            self._children.add(name)
            self.__dict__[name] = value
        else:
            super().__setattr__(name, value)

    def collect_parameters(self) -> FunctionSet:
        return self

    def copy_parameters_from(self, params: Iterable[Any]) -> None:
        for array, source in zip(self.parameters, params):
            array[...] = on_device_of(array, source)

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(param.data for param in order.params(self))

    @parameters.setter
    def parameters(self, arrays: Sequence[Any]) -> None:
        self._rebind("data", arrays)

    @property
    def gradients(self) -> tuple[Any, ...]:
        return tuple(param.grad for param in order.params(self))

    @gradients.setter
    def gradients(self, arrays: Sequence[Any]) -> None:
        self._rebind("grad", arrays)

    def _rebind(self, attribute: str, arrays: Sequence[Any]) -> None:
        params = list(order.params(self))
        if len(arrays) != len(params):
            raise ValueError(f"got {len(arrays)} arrays for {len(params)} parameters")
        for param, array in zip(params, arrays):
            setattr(param, attribute, array)
