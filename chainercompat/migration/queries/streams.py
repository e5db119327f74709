"""Whether a file holds text or bytes, judging by what is done with it. Python 2 did not ask."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.queries.definitions import reads, uses
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    consumer,
    loop_over,
    method_call,
)
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules.files import File

OPENERS = ("builtins.open", "builtins.file", "gzip.open", "bz2.open")

_PICKLERS = ("pickle", "cPickle", "six.moves.cPickle", "dill", "marshal", "joblib", "msgpack")
_BINARY_PACKAGES = (
    *(f"{package}." for package in _PICKLERS),
    *("Image.", "PIL.", "base64.", "binascii.", "bz2.", "chainer.serializers.", "cv2.", "gzip."),
    *("hashlib.", "hmac.", "scipy.io.", "scipy.misc.", "skimage.", "struct.", "tarfile.", "wave."),
    *("zipfile.", "zlib.", "chainercompat.load_", "chainercompat.scipy_misc."),
)
_BINARY_FUNCTIONS = {
    *("builtins.bytearray", "io.BytesIO", "numpy.frombuffer", "numpy.fromfile", "numpy.fromstring"),
    *("numpy.load", "numpy.save", "numpy.savez", "numpy.savez_compressed"),
    *(".ParseFromString", ".SerializeToString", ".savefig", ".send", ".sendall", ".tobytes"),
    *(".tofile", ".tostring", ".save", ".iter_content"),
}
_TEXT_FUNCTIONS = ("builtins.print", "csv.", "json.dump", "yaml.dump")
_BUFFERS = ("StringIO.StringIO", "cStringIO.StringIO")
_TRIMS = ("strip", "rstrip", "lstrip")


def handles_bytes(name: str) -> bool:
    """Whether the function of this name takes or gives binary data."""
    return name in _BINARY_FUNCTIONS or name.startswith(_BINARY_PACKAGES)


class Stream:
    """A call that opens a file or makes a buffer."""

    def __init__(self, call: ast.Call, file: File) -> None:
        self._file = file
        self.handles = uses(call, file)
        self.chunks = [use for it in self._calls("read") for use in uses(it, file)]
        self.lines = [use for it in self.handles for use in self._lines_of(it)]
        self.written = [it.args[0] for it in self._calls("write") if it.args]
        data = [self._decoding(each) for each in (*self.chunks, *self.lines)]
        # Where all that is read is decoded at once, the file can simply be read as bytes.
        self.decodings = [each for each in data if each] if all(data) else []
        self._initial = call.args[:1] if callee(call, file) in _BUFFERS else []

    @property
    def is_binary(self) -> bool:
        file = self._file
        given = [*self.written, *self._initial]
        buffers = [call_taking(it, file) for it in self.chunks if consumer(it, file) in _BUFFERS]
        return (
            bool(self.decodings)
            or any(handles_bytes(consumer(each, file)) for each in (*self.handles, *self.chunks))
            or any(self._is_bytes(each) for each in given)
            or any(Stream(each, file).is_binary for each in buffers if each)
        )

    @property
    def is_text(self) -> bool:
        file = self._file
        splits = [method_call(each, file, "split", "splitlines", "replace") for each in self.chunks]
        reads_sizes = any(call.args for call in self._calls("read"))
        around = (part for it in self.lines for part in ast.walk(file.statement(it)))
        expects_bytes = self.decodings or any(map(is_bytes_literal, around))
        return (
            any(consumer(each, file).startswith(_TEXT_FUNCTIONS) for each in self.handles)
            or any(is_text(each, file) for each in self.written)
            or (not expects_bytes and not reads_sizes and any([*self.lines, *splits]))
        )

    def _calls(self, *names: str) -> list[ast.Call]:
        return [call for it in self.handles if (call := method_call(it, self._file, *names))]

    def _lines_of(self, node: ast.expr) -> Iterator[ast.expr]:
        file = self._file
        if call := method_call(node, file, "readline"):
            yield from uses(call, file)
        elif call := method_call(node, file, "readlines", "xreadlines"):
            for use in uses(call, file):
                yield from list(self._lines_of(use)) or [use]
        elif loop := loop_over(node, file):
            yield from reads(loop.target, file)
        elif consumer(node, file) == "builtins.enumerate":
            loop = loop_over(file.parent(node), file)
            if loop and isinstance(loop.target, ast.Tuple):
                yield from reads(loop.target.elts[-1], file)

    def _decoding(self, node: ast.expr) -> ast.Call | None:
        while (call := method_call(node, self._file, *_TRIMS)) and not call.args:
            node = call
        if consumer(node, self._file) in ("builtins.unicode", "builtins.str"):
            call = call_taking(node, self._file)
            return call if call and call.args[1:] else None
        return method_call(node, self._file, "decode")

    def _is_bytes(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.Attribute) and node.attr == "content"
        source = node.func.value if isinstance(node.func, ast.Attribute) else None
        origin = callee(source, self._file) if isinstance(source, ast.Call) else ""
        return origin.endswith("urlopen") or handles_bytes(callee(node, self._file))


def is_text(node: ast.expr, file: File) -> bool:
    """Whether it is built from a string literal or by `str`, and so is text on Python 3."""
    if isinstance(node, ast.BinOp):
        return is_text(node.left, file) or is_text(node.right, file)
    return literal(node) is not None or file.is_a(node, "builtins.str")


def is_binary_mode(mode: str, opener: str) -> bool:
    """An archive is binary unless the mode says otherwise."""
    return "b" in mode if opener.startswith("builtins.") else "t" not in mode


def is_bytes_literal(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bytes)


def streams(file: File) -> dict[ast.Call, Stream]:
    calls = [call.node for call in file.calls(*OPENERS) if call.is_certain and not call.is_opaque]
    return {call: Stream(call, file) for call in calls}
