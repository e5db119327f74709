"""A deserializer that checks what it loads, keeps account of the keys, and can take it all back."""

from __future__ import annotations

import copy
from typing import Any

import chainer
import numpy
from chainer.serializers import HDF5Deserializer, NpzDeserializer

from chainercompat.saved.archives import Archive, is_none, key_of
from chainercompat.saved.undo import Undo

# Iterators have saved their order under both names.
_OTHER_NAME = {"order": "_order", "_order": "order"}


class Source(chainer.Deserializer):
    """One folder of an archive. Its subfolders share its accounts."""

    def __init__(self, archive: Archive, name: str, strict: bool, undo: Undo) -> None:
        self.archive, self.name, self.strict, self.undo = archive, name, strict, undo
        self.path = ""
        self.used: set[str] = set()
        self.missing: set[str] = set()
        self._defaults: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Source:
        folder = copy.copy(self)
        folder.path = key_of(self.path, name)
        return folder

    def __contains__(self, name: str) -> bool:
        return key_of(self.path, name) in self.archive

    def keys(self) -> set[str]:
        prefix = self.path and f"{self.path}/"
        return {key for key in self.archive if key.startswith(prefix)}

    def default(self, name: str, value: Any) -> None:
        """Say what a key means when the file does not have it."""
        self._defaults[key_of(self.path, name)] = numpy.asarray(value)

    def read(self, name: str) -> Any:
        """The saved array. A missing key is a KeyError, or None when not strict."""
        if name not in self and _OTHER_NAME.get(name, name) in self:
            name = _OTHER_NAME[name]
        key = key_of(self.path, name)
        if key in self.archive:
            self.used.add(key)
            return self.archive[key]()
        if key in self._defaults:
            return self._defaults[key]
        self.missing.add(key)
        if self.strict:
            raise KeyError(f"{self.name} has no {key!r}")
        return None

    def __call__(self, name: str, value: Any) -> Any:
        saved = self.read(name)
        if saved is None:
            return value
        if getattr(value, "shape", None) is not None and not isinstance(value, numpy.generic):
            if not is_none(saved):
                self._fill(value, saved, key_of(self.path, name))
            return value
        if saved.dtype.hasobject and saved.shape == ():
            return saved.item()
        if value is None:
            return saved
        if isinstance(value, str) and saved.dtype.kind == "S":  # Python 2's text, and HDF5's.
            return saved.item().decode()
        return type(value)(saved)

    def _fill(self, array: Any, saved: Any, key: str) -> None:
        if saved.shape != array.shape or not numpy.can_cast(saved.dtype, array.dtype, "same_kind"):
            raise ValueError(
                f"{key!r} in {self.name} is {saved.dtype} of shape {saved.shape}, "
                f"but the object's is {array.dtype} of shape {array.shape}"
            )
        self.undo.keep_array(array)
        # Chainer's own deserializer knows how to write to each kind of device.
        NpzDeserializer({"": saved.astype(array.dtype, copy=False)})("", array)


# A `serialize` method may tell loading from saving by the stock classes.
class NpzSource(Source, NpzDeserializer):
    pass


class Hdf5Source(Source, HDF5Deserializer):
    pass
