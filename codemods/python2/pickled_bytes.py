"""Give bytes to a function that takes binary data, where the data comes from a pickle.

Python 2 pickled text and binary data alike as `str`, which `load_pickle` reads as text. For an
image, a compressed block or a packed array, `py2.as_bytes` gives the very bytes back.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.pickles import Unpickled
from chainercompat.migration.queries.streams import Stream
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import py2

rule = Rule(
    before="""
        import io, pickle
        images = [io.BytesIO(data) for data in pickle.load(file)]
    """,
    after="""
        import io, pickle
        images = [io.BytesIO(py2.as_bytes(data)) for data in pickle.load(file)]
    """,
    applies=Applies.PYTHON2,
)

_MESSAGE = "a `str` that Python 2 pickled is read as text, and this takes bytes"
_TAKE_BYTES_FIRST = (
    *("base64.b64encode", "builtins.bytearray", "bz2.decompress", "zlib.decompress"),
    *("hashlib.md5", "hashlib.sha1", "hashlib.sha256", "io.BytesIO", "numpy.frombuffer"),
)


@rule.calls(*_TAKE_BYTES_FIRST)
def check_first(call: Call, file: File) -> Results:
    yield from _as_bytes(call.node.args[:1], file)


@rule.calls("struct.unpack", "struct.unpack_from")
def check_second(call: Call, file: File) -> Results:
    yield from _as_bytes(call.node.args[1:2], file)


@rule.calls("PIL.Image.frombuffer", "PIL.Image.frombytes", "PIL.Image.fromstring")
def check_third(call: Call, file: File) -> Results:
    yield from _as_bytes(call.node.args[2:3], file)


@rule.calls("numpy.fromstring")
def check_array(call: Call, file: File) -> Results:
    if not argument(call.node, 3, "sep"):
        yield from _as_bytes(call.node.args[:1], file)


@rule.calls("StringIO.StringIO", "cStringIO.StringIO", uncertain=True)
def check_buffer(call: Call, file: File) -> Results:
    if call.name == min(map(str, file.facts.targets(call.node))):
        yield from _as_bytes(call.node.args[: Stream(call.node, file).is_binary], file)


def _as_bytes(arguments: list[ast.expr], file: File) -> Results:
    for data in arguments:
        if isinstance(data, ast.Starred):
            continue
        if not any(isinstance(value, Unpickled) for value in file.values(data)):
            continue
        if file.plain:
            yield Manual(data, f"{_MESSAGE}; encode it as the pickle was decoded")
        else:
            yield Fix(data, _MESSAGE, Replace(data, call_of(py2("as_bytes"), data)))
