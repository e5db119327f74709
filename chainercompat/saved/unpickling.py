"""`load_pickle`: `pickle.load` that also reads what Python 2 and older Chainers wrote."""

from __future__ import annotations

import datetime
import io
import os
import pickle
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import IO, Any, ClassVar

import numpy

from chainercompat.shims.tables import ShimTable

_STOCK: dict[int, Any] = pickle._Unpickler.dispatch
# What pickles its value as bytes. The last is the function that rebuilds a NumPy scalar.
_FROM_BYTES = (datetime.date, datetime.datetime, datetime.time, numpy.int8().__reduce__()[0])
_DEFAULTS = {"fix_imports": True, "encoding": "utf-8", "errors": "surrogateescape"}


def load_pickle(
    file: str | os.PathLike[str] | bytes | IO[Any],
    *,
    fix_imports: bool = True,
    encoding: str = "utf-8",
    errors: str = "surrogateescape",
) -> Any:
    """Load the next pickle from an open file, a path or bytes. Like `pickle`, this can run code.

    `encoding` and `errors` say how a `str` of Python 2 becomes text. Arrays do not depend on them.
    """
    options: dict[str, Any] = {"fix_imports": fix_imports, "encoding": encoding, "errors": errors}
    return load_with_shims(ShimTable({}), file, **options)


def load_with_shims(shims: ShimTable, file: Any, **given: Any) -> Any:
    """`load_pickle`, where what Chainer 2 to 6 pickled gets its class from `shims`."""
    if isinstance(file, (str, os.PathLike)):
        with open(file, "rb") as opened:
            return load_with_shims(shims, opened, **given)
    stream: Any = getattr(file, "buffer", file)
    if isinstance(file, (bytes, bytearray, memoryview)):
        stream = io.BytesIO(file)
    elif not (hasattr(stream, "seekable") and stream.seekable()):
        stream = _Rewindable(stream)
    start = stream.tell()
    options: dict[str, Any] = {**_DEFAULTS, **given}
    try:
        try:
            # ASCII means the same in every encoding, and with it the fast unpickler will do.
            text = "bytes" if options["encoding"] == "bytes" else "ascii"
            return _FastUnpickler(stream, fix_imports=options["fix_imports"], encoding=text).load()
        except UnicodeDecodeError:
            stream.seek(start)
            return Python2Unpickler(stream, **options).load()
    except NeedsReviving:
        stream.seek(start)
    from chainercompat.saved.later_pickles import LaterUnpickler
    from chainercompat.saved.reviving import V1Unpickler

    try:
        return LaterUnpickler(shims, stream, **options).load()
    except NeedsReviving:
        stream.seek(start)
    return V1Unpickler(stream, **options).load()


class NeedsReviving(Exception):
    """The pickle is, or may be, of an older Chainer than this unpickler reads."""


class _FastUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _find_unless_old(super().find_class, module, name)


def _find_unless_old(find: Callable[[str, str], Any], module: str, name: str) -> Any:
    if module.startswith("chainer."):
        from chainercompat.shims.version import ON_V1

        if not ON_V1:
            raise NeedsReviving
    return find_array_maker(module, name) or find(module, name)


def find_array_maker(module: str, name: str) -> Any:
    """A GPU array is pickled as a call on a NumPy array. Without CuPy, keep the NumPy array."""
    if module.startswith("cupy.") and name == "array":
        return import_module("cupy" if find_spec("cupy") else "numpy").array
    return None


class Python2Unpickler(pickle._Unpickler):
    """Decodes Python 2's strings, but for those that NumPy and `datetime` use as bytes."""

    dispatch: ClassVar[dict[int, Any]] = dict(_STOCK)
    stack: list[Any]
    encoding: str
    errors: str

    def find_class(self, module: str, name: str) -> Any:
        return _find_unless_old(super().find_class, module, name)

    def _as_bytes(self, value: Any) -> Any:
        return value.encode(self.encoding, self.errors) if isinstance(value, str) else value

    def load_reduce(self) -> None:
        function, args = self.stack[-2:]
        if any(function is maker for maker in _FROM_BYTES):
            self.stack[-1] = tuple(map(self._as_bytes, args))
        _STOCK[pickle.REDUCE[0]](self)

    def load_build(self) -> None:
        thing, state = self.stack[-2:]
        if isinstance(thing, numpy.ndarray) and isinstance(state, tuple):
            self.stack[-1] = tuple(map(self._as_bytes, state))
        _STOCK[pickle.BUILD[0]](self)

    dispatch[pickle.REDUCE[0]] = load_reduce
    dispatch[pickle.BUILD[0]] = load_build


class _Rewindable:
    """Lets one pickle be read again from a pipe, without taking anything that follows it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._seen = io.BytesIO()
        self.tell, self.seek = self._seen.tell, self._seen.seek

    def read(self, size: int) -> bytes:
        data = self._seen.read(size)
        return data + self._kept(self._stream.read(size - len(data)))

    def readline(self) -> bytes:
        line = self._seen.readline()
        return line if line.endswith(b"\n") else line + self._kept(self._stream.readline())

    def _kept(self, data: bytes) -> bytes:
        self._seen.write(data)
        return data
