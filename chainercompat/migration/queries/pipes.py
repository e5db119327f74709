"""What passes through the pipes to another program. Python 2 did not ask if it is text."""

from __future__ import annotations

import ast
import enum
from collections.abc import Iterable, Iterator

from chainercompat.migration.queries.definitions import lasting_uses, reads, uses
from chainercompat.migration.queries.streams import handles_bytes, is_bytes_literal, is_text
from chainercompat.migration.queries.surroundings import (
    callee,
    consumer,
    loop_over,
    member_taken,
    method_call,
)
from chainercompat.migration.queries.syntax import argument, literal
from chainercompat.migration.queries.text import is_wanted_as_text
from chainercompat.migration.rules.files import File

_GIVE_PIECES = (
    *("lower", "lstrip", "partition", "read", "readline", "readlines", "replace", "rpartition"),
    *("rsplit", "rstrip", "split", "splitlines", "strip", "upper"),
)
_SEARCH = ("count", "endswith", "find", "index", "rfind", "startswith")
_WRAP = ("builtins.enumerate", "builtins.iter", "builtins.list", "builtins.next")
_TAKE_EITHER = (
    *("builtins.bool", "builtins.float", "builtins.int", "builtins.len", "json.loads"),
    *("subprocess.Popen", "subprocess.call", "subprocess.check_call", "subprocess.check_output"),
)
_TAKE_TEXT = ("builtins.open", "csv.", "json.dump", "logging.", "os.path.", "re.")
_TESTS = (ast.Assert, ast.Expr, ast.If, ast.UnaryOp, ast.While)


class Data(enum.Enum):
    TEXT = enum.auto()
    BYTES = enum.auto()
    UNKNOWN = enum.auto()


class Pipes:
    """Those of a call of `subprocess.Popen` or `subprocess.check_output`."""

    def __init__(self, call: ast.Call, file: File) -> None:
        self._file = file
        is_process = callee(call, file) == "subprocess.Popen"
        processes = lasting_uses(call, file) if is_process else []
        self._inputs = self._members(processes, "stdin")
        self._outputs = self._members(processes, "stdout", "stderr")
        self._exchanges = self._calls(processes, "communicate")
        self._results = [*self._exchanges, *self._outputs] if is_process else [call]

    @property
    def data(self) -> set[Data]:
        """What the program sends, and what it takes the answers for. Empty if either will do."""
        file = self._file
        sent = [it.args[0] for it in self._calls(self._inputs, "write") if it.args]
        sent += filter(None, (argument(it, 0, "input") for it in self._exchanges))
        return {
            *(_sent_as(it, file) for it in sent),
            *(kind for it in self._inputs if (kind := _wanted_by_consumer(it, file))),
            *(kind for it in self._results for kind in _taken_as(it, file)),
        }

    @property
    def needs_prompt_writes(self) -> bool:
        """Whether it writes to the other program and waits for answers, without a flush."""
        writes = [it for it in self._inputs if member_taken(it, self._file) != "close"]
        answers = [it for it in self._outputs if member_taken(it, self._file) != "close"]
        is_closed_first = any(
            all(_follows(it, closing, self._file) for it in answers)
            for closing in self._calls(self._inputs, "close")
        )
        is_flushed = bool(self._calls(self._inputs, "flush"))
        return bool(writes and answers) and not is_flushed and not is_closed_first

    def _members(self, owners: list[ast.expr], *names: str) -> list[ast.expr]:
        file = self._file
        members = (file.parent(it) for it in owners if member_taken(it, file) in names)
        return [use for it in members for use in lasting_uses(it, file)]

    def _calls(self, owners: list[ast.expr], name: str) -> list[ast.Call]:
        return [call for it in owners if (call := method_call(it, self._file, name))]


def _follows(node: ast.expr, earlier: ast.expr, file: File) -> bool:
    return file.scope(node) is file.scope(earlier) and node.lineno > earlier.lineno


def _sent_as(node: ast.expr, file: File) -> Data:
    name = callee(node, file) if isinstance(node, ast.Call) else ""
    if name == ".encode" or handles_bytes(name) or is_bytes_literal(node):
        return Data.BYTES
    return Data.TEXT if is_text(node, file) else Data.UNKNOWN


def _wanted_by_consumer(node: ast.expr, file: File) -> Data | None:
    name = consumer(node, file)
    if handles_bytes(name) or name == "builtins.unicode" or member_taken(node, file) == "decode":
        return Data.BYTES
    return Data.TEXT if name.startswith(_TAKE_TEXT) or is_wanted_as_text(node, file) else None


def _taken_as(result: ast.expr, file: File) -> Iterator[Data]:
    """Follows what was received, and the pieces that are cut from it."""
    pending = [result]
    seen: set[ast.expr] = set()
    while pending:
        for node in set(uses(pending.pop(), file)) - seen:
            seen.add(node)
            kinds = set(_kinds_of(_met_with(node, file)))
            if kind := _wanted_by_consumer(node, file):
                kinds.add(kind)
            pieces = _pieces(node, file)
            pending += pieces or ()
            if not kinds and pieces is None and not _takes_either(node, file):
                kinds.add(Data.UNKNOWN)
            yield from kinds


def _kinds_of(nodes: Iterable[ast.expr]) -> Iterator[Data]:
    for node in nodes:
        if is_bytes_literal(node):
            yield Data.BYTES
        elif literal(node) is not None:
            yield Data.TEXT


def _met_with(node: ast.expr, file: File) -> list[ast.expr]:
    """What has to be of the same type: `'a'` in `node == 'a'` or in `node.split('a')`."""
    parent = file.parent(node)
    if isinstance(parent, ast.Compare):
        return [parent.left, *parent.comparators]
    call = method_call(node, file, *_GIVE_PIECES, *_SEARCH)
    if consumer(member := file.parent(node), file) == "builtins.iter":  # With an end marker.
        call = file.parent(member)
    return call.args if call else []


def _pieces(node: ast.expr, file: File) -> list[ast.expr] | None:
    parent = file.parent(node)
    if call := method_call(node, file, *_GIVE_PIECES):
        return [call]
    if isinstance(parent, ast.Subscript) or consumer(node, file) in _WRAP:
        return [parent]
    if member_taken(node, file) == "readline" and consumer(parent, file) == "builtins.iter":
        return [file.parent(parent)]
    loop = loop_over(node, file)
    targets = [loop.target] if loop else getattr(parent, "targets", [])
    parts = [part for it in targets for part in getattr(it, "elts", [it])]
    if not parts or not all(isinstance(it, ast.Name) for it in parts):
        return None
    if isinstance(node, ast.Call) and callee(node, file) == "builtins.enumerate":
        parts = parts[-1:]
    return [read for it in parts for read in reads(it, file)]


def _takes_either(node: ast.expr, file: File) -> bool:
    return (
        isinstance(file.parent(node), _TESTS)
        or consumer(node, file) in _TAKE_EITHER
        or member_taken(node, file) in ("close", "fileno")
    )
