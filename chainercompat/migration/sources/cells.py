"""Finds the code cells in a notebook's JSON, so that one can be replaced and no other byte move."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from chainercompat.migration.sources.errors import Refusal

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[\s,:]*")
_LINE = re.compile(r".*\n|.+")


class _Value(NamedTuple):
    """A JSON value and its place in the text of the notebook."""

    notebook: str
    start: int
    end: int
    content: Any

    @classmethod
    def at(cls, notebook: str, offset: int) -> _Value:
        start = _skip_punctuation(notebook, offset)
        content, end = _DECODER.raw_decode(notebook, start)
        return cls(notebook, start, end, content)

    @property
    def literal(self) -> str:
        return self.notebook[self.start : self.end]

    def items(self) -> list[_Value]:
        """The elements of an array, or the keys and values of an object in turn."""
        found, offset = [], self.start + 1
        while _skip_punctuation(self.notebook, offset) < self.end - 1:
            found.append(_Value.at(self.notebook, offset))
            offset = found[-1].end
        return found

    def member(self, key: str, *kinds: type) -> _Value:
        items = self.items() if isinstance(self.content, dict) else []
        value = {name.content: value for name, value in zip(items[::2], items[1::2])}.get(key)
        if value is None or not isinstance(value.content, kinds):
            raise Refusal(f'not a notebook of format 3 or 4: "{key}" is missing or malformed')
        return value


class CodeCell:
    def __init__(self, number: int, value: _Value, version: int) -> None:
        self.number = number  # From 1, counting cells of every kind.
        self.span = value.start, value.end
        self._value = value
        lines = [value.content] if isinstance(value.content, str) else value.content
        if not all(isinstance(line, str) for line in lines):
            raise Refusal(f"the source of cell {number} is not text")
        # Early writers of format 3 left the newlines out.
        self._bare_lines = version == 3 and len(lines) > 1 and not lines[0].endswith("\n")
        self.source: str = ("\n" if self._bare_lines else "").join(lines)

    def literal_for(self, source: str) -> str:
        """The JSON for a new source, laid out and escaped as the old one was."""
        value = self._value
        ascii_only = value.literal.isascii()
        if isinstance(value.content, str):
            return json.dumps(source, ensure_ascii=ascii_only)
        old = value.items()
        spelled = {item.content: item.literal for item in old}
        opening = value.notebook[value.start : old[0].start]
        comma = value.notebook[old[0].end : old[1].start] if old[1:] else "," + opening[1:]
        lines = source.split("\n") if self._bare_lines else _LINE.findall(source)
        literals = [spelled.get(x) or json.dumps(x, ensure_ascii=ascii_only) for x in lines]
        return opening + comma.join(literals) + value.notebook[old[-1].end : value.end]


def read_cells(notebook: str) -> tuple[list[CodeCell], Any]:
    """The code cells and the metadata."""
    try:
        root = _Value.at(notebook, 1 if notebook.startswith("\ufeff") else 0)
    except json.JSONDecodeError as error:
        raise Refusal(f"the notebook is not valid JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError) as error:
        raise Refusal(f"the notebook's JSON cannot be read: {error}") from None
    version = root.member("nbformat", int).content
    if version not in (3, 4):
        raise Refusal(f"notebook format {version} is not supported; save it again in Jupyter")
    sheets = root.member("worksheets", list).items() if version == 3 else [root]
    cells = [cell for sheet in sheets for cell in sheet.member("cells", list).items()]
    code = [
        CodeCell(number, cell.member("input" if version == 3 else "source", str, list), version)
        for number, cell in enumerate(cells, 1)
        if cell.member("cell_type", str).content == "code"
    ]
    return code, root.content.get("metadata")


def _skip_punctuation(text: str, offset: int) -> int:
    match = _PUNCTUATION.match(text, offset)
    return match.end() if match else offset
