"""Makes lines of rendered pieces. Continuation lines follow the brackets that they align with."""

from __future__ import annotations

import bisect
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from chainercompat.migration.editing.renderer import Piece
from chainercompat.migration.editing.source import TEXT, TOKEN, Source, indent_of

_ROUND = str.maketrans("[]{}", "()()")


@dataclass
class OutputLine:
    text: str
    origin: int
    is_in_string: bool = False  # It begins inside a string, so its indentation is data.
    is_in_brackets: bool = False


class _Bracket(NamedTuple):
    old_column: int | None  # Of what follows it, unless that is on the next line.
    column_shift: int
    indent_shift: int

    def shift(self, indent: int) -> int:
        is_aligned = self.old_column is not None and indent >= self.old_column
        return self.column_shift if is_aligned else self.indent_shift


def lay_out(pieces: list[Piece], source: Source) -> list[OutputLine]:
    """The lines of a rendered stretch of whole lines."""
    pieces = [piece for piece in pieces if piece.text]
    text = "".join([piece.text for piece in pieces])
    starts = [0, *itertools.accumulate([len(piece.text) for piece in pieces])]

    def original(position: int) -> tuple[int, bool]:
        index = bisect.bisect_right(starts, position) - 1
        piece = pieces[index]
        return piece.offset + (position - starts[index]) * piece.is_original, piece.is_original

    lines, line_starts = [], [0]
    for content in text.split("\n")[:-1]:
        start, end = line_starts[-1], line_starts[-1] + len(content)
        offset, is_original = original(start + len(indent_of(content)))
        if not is_original:
            later = starts[bisect.bisect_right(starts, start) : bisect.bisect_left(starts, end)]
            offset = next((place for place, is_old in map(original, later) if is_old), offset)
        lines.append(OutputLine(content, source.line_at(offset)))
        line_starts.append(end + 1)
    if len(lines) < 2:
        return lines

    brackets: list[_Bracket] = []
    row = shift = 0
    for token in TOKEN.finditer(text):
        if token.lastgroup == "open":
            offset, is_original = original(token.start())
            column = token.start() - line_starts[row] + shift
            inherited = brackets[-1] if brackets else _Bracket(None, 0, 0)
            brackets.append(
                _moved(source, offset, column, lines[row]) if is_original else inherited
            )
        elif token.lastgroup == "close":
            del brackets[-1:]
        for _ in range(token[0].count("\n") if token.end() < len(text) else 0):
            row, shift = row + 1, 0
            line = lines[row]
            line.is_in_string = token.lastgroup == "string"
            if brackets and not line.is_in_string and line.text.strip():
                shift = _shift(line, brackets[-1].shift(len(indent_of(line.text))))
    return lines


def _moved(source: Source, offset: int, column: int, line: OutputLine) -> _Bracket:
    old_line = source.line_at(offset)
    old_column = offset - source.line_start(old_line)
    hangs = source.rest_of_line(offset + 1).lstrip()[:1] in ("", "#")
    indent_shift = len(indent_of(line.text)) - len(source.indent(old_line))
    return _Bracket(None if hangs else old_column + 1, column - old_column, indent_shift)


def _shift(line: OutputLine, by: int) -> int:
    indent = indent_of(line.text)
    kept = indent.rstrip(" ")
    by = max(by, len(kept) - len(indent))
    line.text = kept + " " * (len(indent) - len(kept) + by) + line.text[len(indent) :]
    return by


def mark_beginnings(lines: list[OutputLine]) -> None:
    """Note what each line begins in. The lines must make up whole statements."""
    text = "\n".join([line.text for line in lines])
    code = TEXT.sub(lambda string: "\n'" * string[0].count("\n"), text).translate(_ROUND)
    depth = 0
    for line, bare in zip(lines, code.split("\n")):
        line.is_in_string, line.is_in_brackets = bare.startswith("'"), depth > 0
        depth += bare.count("(") - bare.count(")")
