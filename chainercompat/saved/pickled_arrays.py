"""The keys and arrays that `save_npz` would have written for an object in a v1 pickle."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy

from chainercompat.saved.archives import key_of
from chainercompat.saved.inert import Record, plain

Entries = Iterator[tuple[str, Any]]

# Before 1.5 a layer was a Function, with its arrays in these attributes.
_EARLY_ARRAYS = ("W", "V1", "V2", "b", "gamma", "beta", "avg_mean", "avg_var", "N")


def arrays_of(pickled: Any) -> dict[str, Any]:
    """A model or an optimizer, or several in a dict, list or object, each under its key there."""
    return {key: numpy.asarray(value) for key, value in _search(pickled, "", ())}


def _search(thing: Any, path: str, parents: tuple[Any, ...]) -> Entries:
    if any(thing is parent for parent in parents):
        return
    attributes = thing.attributes if isinstance(thing, Record) else {}
    if isinstance(attributes.get("_params"), list):
        yield from _link(thing, path)
    elif "_params" in attributes:
        raise ValueError(
            "a later Chainer than v1 pickled it: use `pickle.load` if that was Chainer 7, and "
            "otherwise the loader of its release, such as `chainercompat.v4.load_pickle`"
        )
    elif "_states" in attributes and "target" in attributes:
        yield from _optimizer(attributes, path)
    elif isinstance(thing, Record) and thing.module.startswith("chainer.functions."):
        yield from _early_layer(thing, path)
    else:
        for name, member in _members(thing):
            if isinstance(member, (Record, dict, list, tuple)):
                yield from _search(member, key_of(path, str(name)), (*parents, thing))


def _members(thing: Any) -> Any:
    if isinstance(thing, Record):
        if thing.name == "OrderedDict":
            return thing.args[0] if thing.args else thing.items
        return thing.attributes.items()
    if isinstance(thing, dict):
        return thing.items()
    return enumerate(thing) if isinstance(thing, (list, tuple)) else ()


def _link(link: Record, path: str) -> Entries:
    members = link.attributes
    for name in members["_params"]:
        variable = members[name]
        yield (
            key_of(path, name),
            plain(variable.args[0] if variable.args else variable.state["data"]),
        )
    for name in members["_persistent"]:
        yield key_of(path, name), plain(members[name])
    for index, child in enumerate(members.get("_children", ())):
        if isinstance(child, str):
            yield from _link(members[child], key_of(path, child))
        else:
            yield from _link(child, key_of(path, str(index)))


def _optimizer(attributes: dict[str, Any], path: str) -> Entries:
    steps = plain(attributes["t"])
    yield key_of(path, "t"), steps
    yield key_of(path, "epoch"), plain(attributes.get("epoch", 0))
    for name, state in attributes["_states"].items():
        for key, value in {"t": steps, **state}.items():
            yield key_of(path, name, key), plain(value)


def _early_layer(layer: Record, path: str) -> Entries:
    for name in _EARLY_ARRAYS:
        value = layer.attributes.get(name)
        if value is not None:
            array = numpy.asarray(plain(value))
            if layer.name == "BatchNormalization":  # Its arrays were (1, channels, 1), N a list.
                array = array.reshape(() if name == "N" else -1)
            yield key_of(path, name), array
