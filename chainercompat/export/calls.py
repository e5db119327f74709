"""One call of a link, kept so that it can be made again with other arrays."""

from __future__ import annotations

import inspect
import reprlib
from collections.abc import Callable, Iterator
from typing import Any

import chainer

from chainercompat.export import ExportError
from chainercompat.export.trees import (
    Arrays,
    arrays_in,
    copy_tensors,
    like,
    map_tensors,
    tensors_in,
)


class Call:
    """Make it before the call runs: it copies the arguments, and notes the links' attributes."""

    def __init__(
        self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        self.function = function
        owner = getattr(function, "__self__", function)
        self.links = dict(owner.namedlinks()) if isinstance(owner, chainer.Link) else {}
        self._args, self._kwargs = copy_tensors(args), copy_tensors(kwargs)
        self._names = _positional_names(function, len(args))
        self._containers = [
            (container, container.copy())
            for link in self.links.values()
            for container in _containers_in(vars(link), set())
        ]

    @property
    def inputs(self) -> Arrays:
        inputs: Arrays = {}
        for name, argument in self._arguments().items():
            arrays = arrays_in(argument, name)
            if shared := sorted(inputs.keys() & arrays.keys()):
                raise ExportError(f"two inputs would be called `{shared[0]}`")
            inputs.update(arrays)
        return inputs

    @property
    def fixed_arguments(self) -> list[str]:
        """Those that hold no array, and so cannot be inputs of the file."""
        return [
            f"{name}={reprlib.repr(argument)}"
            for name, argument in self._arguments().items()
            if not any(tensors_in(argument, name))
        ]

    @property
    def passes_bare_arrays(self) -> bool:
        tensors = tensors_in(self._arguments(), "")
        return not all(isinstance(tensor, chainer.Variable) for _, tensor in tensors)

    def run(self, inputs: Arrays, as_variables: bool = False) -> Arrays:
        def replace(name: str, tensor: Any) -> Any:
            argument = like(tensor, inputs[name])
            return chainer.as_variable(argument) if as_variables else argument

        args = [map_tensors(replace, value, name) for name, value in zip(self._names, self._args)]
        kwargs = {name: map_tensors(replace, value, name) for name, value in self._kwargs.items()}
        return arrays_in(self.function(*args, **kwargs), "output")

    def with_current_links(self) -> Call:
        return Call(self.function, self._args, self._kwargs)

    def rewind(self) -> None:
        """Gives the links the attributes that they had before the call."""
        for container, content in self._containers:
            container.clear()
            (container.update if isinstance(container, dict) else container.extend)(content)

    def _arguments(self) -> dict[str, Any]:
        return {**dict(zip(self._names, self._args)), **self._kwargs}


def _containers_in(value: Any, seen: set[int]) -> Iterator[Any]:
    if isinstance(value, (dict, list)) and id(value) not in seen:
        seen.add(id(value))
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from _containers_in(item, seen)


def _positional_names(function: Callable[..., Any], count: int) -> list[str]:
    owner = getattr(function, "__self__", function)
    method = type(function).__call__ if owner is function else getattr(function, "__func__", None)
    if inspect.unwrap(method or function) is inspect.unwrap(chainer.Link.__call__):
        function = getattr(owner, "forward", function)
    names = [
        parameter.name
        for parameter in inspect.signature(function).parameters.values()
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    ]
    return names[:count] + [f"input_{index}" for index in range(len(names), count)]
