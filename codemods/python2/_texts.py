"""Whether a value is text or bytes, and which of them its users want."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.surroundings import callee, taker
from chainercompat.migration.queries.syntax import argument, literal
from chainercompat.migration.queries.variables import uses
from chainercompat.migration.rules import File

from ._streams import handles_bytes, is_binary_mode, is_bytes_literal, is_text, streams

_TAKE_TEXT = ("builtins.print", "builtins.str", ".format", ".join", ".parse", ".parseToNode")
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
    parent, name = file.parent(node), taker(node, file)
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
