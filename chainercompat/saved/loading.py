"""Loads a model, an optimizer or a whole trainer from a file that any version of Chainer saved."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, Optional

from chainercompat.saved.adapters import Adapter, adapter_for
from chainercompat.saved.archives import File, name_of, open_hdf5, open_npz
from chainercompat.saved.source import Hdf5Source, NpzSource, Source
from chainercompat.saved.undo import Undo

Adapters = Callable[[Any], Optional[Adapter]]


class LoadResult(NamedTuple):
    missing: list[str]
    """The keys that the object asked for and the file lacks."""
    unused: list[str]
    """The keys in the file, below `path`, that the object did not ask for."""


def load_npz(file: File, obj: Any, path: str = "", strict: bool = True) -> LoadResult:
    """Load `obj` from the keys below `path`. After an error, `obj` is as it was.

    A missing key is a KeyError, unless not `strict`. An array of another shape is a ValueError.
    """
    return adapted_npz(adapter_for, file, obj, path, strict)


def load_npz_no_strict(file: File, obj: Any) -> LoadResult:
    """Load what the file has for `obj`, and leave the rest of `obj` alone."""
    return load_npz(file, obj, strict=False)


def load_hdf5(file: File, obj: Any, path: str = "", strict: bool = True) -> LoadResult:
    """`load_npz` for an HDF5 file."""
    return adapted_hdf5(adapter_for, file, obj, path, strict)


def adapted_npz(
    adapters: Adapters, file: File, obj: Any, path: str = "", strict: bool = True
) -> LoadResult:
    with open_npz(file) as archive:
        return _load(NpzSource(archive, name_of(file), strict, Undo(obj))[path], obj, adapters)


def adapted_hdf5(
    adapters: Adapters, file: File, obj: Any, path: str = "", strict: bool = True
) -> LoadResult:
    with open_hdf5(file) as archive:
        return _load(Hdf5Source(archive, name_of(file), strict, Undo(obj))[path], obj, adapters)


def _load(source: Source, obj: Any, adapters: Adapters) -> LoadResult:
    name, undo = source.name, source.undo
    adapted = []
    for thing in undo.objects:
        adapter = adapters(thing)
        if adapter and hasattr(type(thing), "serialize") and "serialize" not in vars(thing):
            vars(thing)["serialize"] = functools.partial(adapter, thing, thing.serialize)
            adapted.append(thing)
    try:
        obj.serialize(source)
    except BaseException:
        undo.restore()
        raise
    for thing in adapted:
        del vars(thing)["serialize"]
    if source.missing and not source.used:
        message = f"nothing was loaded: {name} has none of the keys of this {type(obj).__name__}"
        warnings.warn(message, stacklevel=4)
    return LoadResult(sorted(source.missing), sorted(source.keys() - source.used))
