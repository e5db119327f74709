"""Reads a pickle without importing or calling anything that it names."""

from __future__ import annotations

import math
import pickle
from typing import Any, ClassVar

import numpy


class Record:
    """Stands for any object: the name of its class, and what the pickle would build it from."""

    module: ClassVar[str]
    name: ClassVar[str]
    args: tuple[Any, ...]
    items: list[Any]
    state: Any = None

    def __new__(cls, *args: Any, **_: Any) -> Record:
        record = super().__new__(cls)
        record.args, record.items = args, []
        return record

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items.append((key, value))

    def append(self, item: Any) -> None:
        self.items.append(item)

    @property
    def attributes(self) -> dict[str, Any]:
        return self.state if isinstance(self.state, dict) else {}


def read(file: Any) -> Any:
    """The next pickle in `file`, with a Record for everything but Python's own plain data."""
    # Latin-1 keeps every byte of Python 2's strings, which hold the arrays.
    return _Unpickler(file, encoding="latin1").load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in (("copy_reg", "_reconstructor"), ("copyreg", "_reconstructor")):
            return lambda kind, _base, _state: kind()
        return type("Record", (Record,), {"module": module, "name": name})


def plain(value: Any) -> Any:
    """`value` with NumPy's arrays and scalars rebuilt. Any other object in it is a ValueError."""
    if isinstance(value, (list, tuple, set)):
        return type(value)(map(plain, value))
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if not isinstance(value, Record):
        return value
    package = value.module.partition(".")[0]
    if (package, value.name) == ("numpy", "_reconstruct"):
        shape, dtype, fortran, data = value.state[-4:]
        return _array(data, dtype, shape, "F" if fortran else "C")
    if (package, value.name) == ("numpy", "_frombuffer"):
        return _array(*value.args)
    if (package, value.name) == ("numpy", "scalar"):
        return _array(value.args[1], value.args[0], (), "C")[()]
    if (package, value.name) in (("numpy", "array"), ("cupy", "array"), ("chainer", "to_gpu")):
        return plain(value.args[0])
    if (package, value.name) == ("_codecs", "encode"):
        return value.args[0].encode("latin1")
    if package in ("builtins", "__builtin__") and value.name == "bytes" and not value.args:
        return b""
    raise ValueError(f"it holds a {value.module}.{value.name}, which only running code can rebuild")


def _array(data: Any, kind: Record, shape: tuple[int, ...], order: Any) -> Any:
    # NumPy's own `__setstate__` would trust the file's word on flags and item sizes.
    dtype = numpy.dtype(kind.args[0]).newbyteorder(kind.state[1])
    data = plain(data)
    if dtype.hasobject:
        if len(data) != math.prod(shape):
            raise ValueError(f"it holds an array of shape {shape} with {len(data)} items")
        objects = numpy.empty(len(data), object)
        for index, item in enumerate(data):
            objects[index] = item
        return objects.reshape(shape)
    raw = data.encode("latin1") if isinstance(data, str) else data
    return numpy.frombuffer(raw, dtype).reshape(shape, order=order)
