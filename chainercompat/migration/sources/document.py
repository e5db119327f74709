"""One file of the project, as Python 3 text that remembers how it was saved."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from chainercompat.migration.model import Finding, Location, Tier
from chainercompat.migration.sources import limits, reserved, syntax
from chainercompat.migration.sources.errors import Refusal, SourceError
from chainercompat.migration.sources.notebook import Notebook
from chainercompat.migration.sources.script import Script


class Document(ABC):
    text: str  # Python 3 source, with "\n" line ends and a final newline.
    tree: ast.Module
    conversions: Sequence[Finding]  # The changes of syntax that `text` already holds.
    skipped: Sequence[Finding] = ()  # Manual findings for code that `text` had to leave out.
    kernel_python: int | None = None  # The major version of Python that a notebook names.

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self.renamed = reserved.new_path(path)

    @abstractmethod
    def locate(self, line: int, column: int) -> Location:
        """The place in the user's file of a line (from 1) and column (from 0) of `text`."""

    def saved_lines(self, lines: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.locate(line, 0).line for line in lines)

    @abstractmethod
    def render(self, text: str, origins: Sequence[int]) -> bytes:
        """Edited text in the file's own format. Line `i` of it came from line `origins[i]`."""


class _ScriptDocument(Document):
    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path, data)
        self._script = Script(data)
        modern = syntax.modernize(self._script.text)
        self.text, self.tree, self._origins = modern.text, modern.tree, modern.origins
        self.conversions = _findings(modern)

    def saved_lines(self, lines: Sequence[int]) -> tuple[int, ...]:
        origins, count = self._origins or (1,), len(self._origins)
        if origins == range(1, count + 1) and lines and 0 < min(lines) <= max(lines) <= count:
            return tuple(lines)
        return tuple([origins[n - 1 if 0 < n <= count else _index(n, origins)] for n in lines])

    def locate(self, line: int, column: int) -> Location:
        return Location(self.saved_lines([line])[0], column + 1)

    def render(self, text: str, origins: Sequence[int]) -> bytes:
        with _naming(self.path):
            return self._script.render(text, self.saved_lines(origins))


class _NotebookDocument(Document):
    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path, data)
        self._notebook = notebook = Notebook(data)
        self.text, self.skipped = notebook.text, notebook.skipped
        self.kernel_python = notebook.python
        try:
            self.tree = syntax.parse(self.text)
        except SyntaxError as error:
            raise Refusal(f"the cells do not form a program: {error.msg}") from None
        self.conversions = [
            finding
            for cell, modern in notebook.cells.items()
            for finding in _findings(modern, cell.number)
        ]
        self._places = [
            (line, cell.number)
            for cell, modern in notebook.cells.items()
            for line in (*modern.origins, modern.origins[-1])  # One more line closes each cell.
        ]

    def locate(self, line: int, column: int) -> Location:
        line, cell = self._places[_index(line, self._places)] if self._places else (1, 1)
        return Location(line, column + 1, cell)

    def render(self, text: str, origins: Sequence[int]) -> bytes:
        with _naming(self.path):
            return self._notebook.render(text)


def read(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, _size_limit(path)) + 1)
    except OSError as error:
        raise SourceError(path, f"cannot be read: {error.strerror}") from None
    return load(path, data)


def load(path: Path, data: bytes) -> Document:
    with _naming(path):
        limits.check_size(len(data), _size_limit(path))
        return (_NotebookDocument if _is_notebook(path) else _ScriptDocument)(path, data)


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def _size_limit(path: Path) -> int:
    return limits.MAX_NOTEBOOK_BYTES if _is_notebook(path) else limits.MAX_SOURCE_BYTES


def _index(line: int, lines: Sequence[object]) -> int:
    """A line inserted at either end of a file may name a neighbour just outside it."""
    return max(1, min(line, len(lines))) - 1


def _findings(modern: syntax.Modern, cell: int | None = None) -> list[Finding]:
    return [
        Finding(Location(line, column + 1, cell), rule, message, Tier.PLAIN)
        for line, column, rule, message in sorted(modern.changes)
    ]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise SourceError(path, refusal.cause, refusal.line) from None
