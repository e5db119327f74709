"""Arrays and Variables inside nested tuples, lists and dicts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import chainer
import numpy

from chainercompat.export import ExportError

Array = numpy.ndarray[Any, Any]
Arrays = dict[str, Array]


def is_tensor(value: object) -> bool:
    if isinstance(value, chainer.Variable):
        return value.array is not None
    return isinstance(value, chainer.get_array_types())


def array_of(tensor: Any) -> Array:
    array = tensor.array if isinstance(tensor, chainer.Variable) else tensor
    if not isinstance(array, numpy.ndarray):
        raise ExportError("the model is not on the CPU: pass --cpu, or call `to_cpu()` first")
    return array


def tensors_in(tree: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each tensor, under `name` followed by the indexes and keys that lead to it."""
    if is_tensor(tree):
        yield name, tree
    elif isinstance(tree, (tuple, list, dict)):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from tensors_in(branch, f"{name}_{key}")


def arrays_in(tree: Any, name: str) -> Arrays:
    named = list(tensors_in(tree, name))
    if len(dict(named)) < len(named):
        raise ExportError(f"two of the arrays in `{name}` would get the same name")
    return {key: array_of(tensor) for key, tensor in named}


def map_tensors(change: Callable[[str, Any], Any], tree: Any, name: str) -> Any:
    """A copy of `tree` that holds `change(name, tensor)` in place of each tensor."""
    if is_tensor(tree):
        return change(name, tree)
    if not any(tensors_in(tree, name)):
        return tree
    if isinstance(tree, dict):
        changed = tree.copy()
        changed.update({key: map_tensors(change, tree[key], f"{name}_{key}") for key in tree})
        return changed
    branches = [map_tensors(change, each, f"{name}_{index}") for index, each in enumerate(tree)]
    return getattr(tree, "_make", type(tree))(branches)


def like(tensor: Any, array: Any) -> Any:
    """`array`, in a Variable if `tensor` is one."""
    if not isinstance(tensor, chainer.Variable):
        return array
    variable = chainer.Variable(array, name=tensor.name)
    if "_volatile" in vars(tensor):  # A v1 model may take its mode from this flag.
        variable._volatile = tensor._volatile
    return variable


def copy_tensors(tree: Any) -> Any:
    def copy(name: str, tensor: Any) -> Any:
        return like(tensor, getattr(tensor, "array", tensor).copy())

    return map_tensors(copy, tree, "")
