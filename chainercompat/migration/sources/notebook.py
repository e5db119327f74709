"""A Jupyter notebook as one Python program."""

from __future__ import annotations

import re
from typing import Any

from chainercompat.migration.model import Finding, Location, Tier
from chainercompat.migration.sources import limits, magics
from chainercompat.migration.sources.cells import CodeCell, read_cells
from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.syntax import Modern, modernize

SKIPPED_CELL = "skipped-cell"


class Notebook:
    def __init__(self, data: bytes) -> None:
        try:
            self._json = data.decode()
        except UnicodeError:
            raise Refusal("the notebook is not valid UTF-8") from None
        cells, metadata = read_cells(self._json)
        code = "".join(cell.source for cell in cells)
        limits.check_size(len(code), limits.MAX_SOURCE_BYTES)
        self._mask = magics.Mask(code)
        self.python = _kernel_version(metadata)
        self.cells: dict[CodeCell, Modern] = {}
        self.skipped: list[Finding] = []
        if (_lookup(metadata, "kernelspec", "language") or "python").lower().startswith("python"):
            for cell in cells:
                self._add(cell)
        self.text = "".join(cell.text + self._mask.end_of_cell for cell in self.cells.values())

    def _add(self, cell: CodeCell) -> None:
        source = _normalized(cell.source)
        if not magics.is_python(source):
            if re.search(r"^\s*(import|from) chainer\b", source, re.MULTILINE):
                self._skip(cell, 1, "its magic takes Chainer code as text")
        elif source.strip():
            try:
                self.cells[cell] = modernize(self._mask.apply(source))
            except Refusal as refusal:
                self._skip(cell, refusal.line or 1, refusal.cause)

    def _skip(self, cell: CodeCell, line: int, cause: str) -> None:
        message = f"this cell was not migrated ({cause}); migrate it by hand if it is in use"
        place = Location(line, 1, cell.number)
        self.skipped.append(Finding(place, SKIPPED_CELL, message, Tier.MANUAL))

    def render(self, text: str) -> bytes:
        *sources, rest = re.split(rf"(?m)^{re.escape(self._mask.end_of_cell)}", text)
        if len(sources) != len(self.cells):
            raise Refusal("an edit would reach across two cells; join them and migrate again")
        if sources:
            sources[-1] += rest
        pieces, done = [], 0
        for cell, masked in zip(self.cells, sources):
            source = self._mask.remove(masked)
            if source != _normalized(cell.source):
                literal = cell.literal_for(_as_saved(source, cell.source))
                pieces += [self._json[done : cell.span[0]], literal]
                done = cell.span[1]
        return ("".join(pieces) + self._json[done:]).encode(errors="backslashreplace")


def _normalized(source: str) -> str:
    text = re.sub(r"\r\n?", "\n", source) + "\n"
    return re.sub(f"(?m)^{_margin(source)}", "", text)


def _as_saved(text: str, old_source: str) -> str:
    source = re.sub(r"(?m)^(?=.)", _margin(old_source), text[:-1])
    return source.replace("\n", "\r\n") if "\r\n" in old_source else source


def _margin(source: str) -> str:
    """IPython lets a whole cell be indented as its first line is."""
    return source[: len(source) - len(source.lstrip(" \t"))]


def _kernel_version(metadata: Any) -> int | None:
    version = _lookup(metadata, "language_info", "version")
    name = _lookup(metadata, "kernelspec", "name")
    match = re.match(r"([23])\.", version) or re.fullmatch(r"python([23])", name)
    return int(match[1]) if match else None


def _lookup(metadata: Any, section: str, key: str) -> str:
    try:
        return str(metadata[section][key])
    except (KeyError, TypeError):
        return ""
