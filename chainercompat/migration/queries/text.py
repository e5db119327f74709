"""Whether a value is text or bytes, and which of them its users want."""

from __future__ import annotations

import ast
import codecs

from chainercompat.migration.inference.kinds import NONE, Text
from chainercompat.migration.inference.values import FOREIGN
from chainercompat.migration.queries.definitions import uses
from chainercompat.migration.queries.streams import (
    handles_bytes,
    is_binary_mode,
    is_bytes_literal,
    is_text,
    streams,
)
from chainercompat.migration.queries.surroundings import callee, consumer, is_library_method
from chainercompat.migration.queries.syntax import argument, literal
from chainercompat.migration.rules.files import File, Files

_TAKE_TEXT = ("builtins.print", "builtins.str", ".format", ".join")
_DECODERS = ("builtins.unicode", "codecs.*", "io.open", "json.load*", "chainercompat.py2.decode")
_BINARY_CODECS = ("base64", "bz2", "hex", "quopri", "uu", "zlib")
_GIVE_BYTES = (".check_output", ".encode", ".read", ".recv")


def is_read_as_bytes(call: ast.Call, file: File) -> bool:
    return any(call in stream.decodings for stream in file.ask(streams).values())


def is_bytes(node: ast.expr, file: File) -> bool:
    if any(node in it.chunks and it.is_text for it in file.ask(streams).values()):
        return False
    name = callee(node, file) if isinstance(node, ast.Call) else ""
    return name.endswith(_GIVE_BYTES) or handles_bytes(name) or is_bytes_literal(node)


def is_wanted_as_text(node: ast.expr, file: File) -> bool | None:
    """None where the use does not tell."""
    parent, name = file.parent(node), consumer(node, file)
    if isinstance(parent, ast.BinOp) and is_text(parent, file):
        return True
    if isinstance(parent, (ast.BinOp, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp)):
        answers = {is_wanted_as_text(use, file) for use in uses(parent, file)}
        return answers.pop() if len(answers) == 1 else None
    if name in _TAKE_TEXT or name in ("sys.stdout.write", "sys.stderr.write"):
        return True
    if name == ".write":
        return _is_written_as_text(node, file)
    is_decoded = isinstance(parent, ast.Attribute) and parent.attr == "decode"
    return False if is_decoded or handles_bytes(name) or name == "builtins.len" else None


def _is_written_as_text(node: ast.expr, file: File) -> bool | None:
    for opening, stream in file.ask(streams).items():
        if node in stream.written:
            mode = literal(argument(opening, 1, "mode")) or ""
            is_binary = is_binary_mode(mode, callee(opening, file))
            return stream.is_text or not (is_binary or stream.is_binary)
    return None


def is_codec_call(method: ast.Attribute, file: File) -> bool:
    """Of `x.encode` or `x.decode`. Models have methods of those names too."""
    if not is_library_method(method, file):
        return False
    call, is_string = file.parent(method), file.is_a(method.value, "builtins.str")
    encoding = argument(call, 0, "encoding")
    if encoding is None:
        return is_string and not call.keywords
    if (name := literal(encoding)) is not None:
        return _codec(name) is not None
    if is_string or not call.args or any(it.is_a("builtins.str") for it in file.values(encoding)):
        return True
    # A line of a file and an option, say, or `sys.stdout.encoding`.
    is_foreign = file.values(method.value) | file.values(encoding) <= {FOREIGN, NONE}
    return is_foreign or (file.name_of(getattr(encoding, "func", encoding)) or "").endswith(
        "encoding"
    )


def is_utf8(encoding: ast.expr | None, file: File) -> bool:
    """An encoding that is chosen at run time is taken to be the platform's."""
    values = file.values(encoding) if encoding else ()
    names = [literal(encoding), *(it.pattern for it in values if isinstance(it, Text))]
    return all(_codec(name) in ("utf-8", "ascii", None) for name in names if name)


def is_binary_codec(encoding: ast.expr | None) -> bool:
    """One that turns bytes into bytes, such as `base64`."""
    name = literal(encoding)
    return isinstance(name, str) and _codec(name) in _BINARY_CODECS


def decodes_text(project: Files) -> bool:
    """Whether its strings may have been `unicode` on Python 2."""
    keywords = (node.arg for file in project for node in file.nodes(ast.keyword))
    return (
        bool(project.calls(*_DECODERS))
        or "encoding" in keywords
        or any("unicode_literals" in file.module.scope.imported for file in project)
        or any(is_codec_call(method, file) for file, method in project.attributes("decode"))
    )


def _codec(name: str) -> str | None:
    try:
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        return None
