"""Makes lines of libcst's tokens. Continuation lines follow the brackets that they align with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from chainercompat.migration.editing.long_lines import CLOSING, OPENING, break_line
from chainercompat.migration.editing.source import Source, indent_of

_PUNCTUATION = OPENING | CLOSING | {","}


class Token(NamedTuple):
    text: str
    offset: int  # In the source: of this very text, or of the place that it was made for.
    is_original: bool = False
    is_in_string: bool = False


class OutputLine(NamedTuple):
    text: str
    origin: int


class _Anchor(NamedTuple):
    """What continuation lines move with: an open bracket, or the start of their statement."""

    old_indent: str
    new_indent: str
    old_column: int | None = None  # Of what follows the bracket, unless that is on the next line.
    shift: int = 0  # Of the bracket within its line.

    def realigned(self, indent: str) -> str:
        is_aligned = self.old_column is not None and len(indent) >= self.old_column
        shift = self.shift if is_aligned else 0
        if indent.startswith(self.old_indent):
            indent = self.new_indent + indent[len(self.old_indent) :]
        else:
            shift += len(self.new_indent) - len(self.old_indent)
        tabs = indent.rstrip(" ")
        return tabs + " " * (len(indent) - len(tabs) + shift)


def lay_out(tokens: list[Token], source: Source) -> Iterator[OutputLine]:
    anchors: list[_Anchor] = []
    above = Token("\n", -1)  # The end of the line before.
    for *row, newline in _rows(tokens):
        text = "".join([token.text for token in row])
        old = (token for token in row if token.is_original and not token.text.isspace())
        origin = source.line_at(next(old, newline).offset)
        indent = indent_of(text)
        is_in_brackets = len(anchors) > 1
        if above.is_in_string:
            new_indent = indent
        elif indent == text:
            new_indent = source.indent(origin) if newline.is_original else ""
        elif anchors:
            was = source.indent(source.line_at(above.offset) + 1) if above.is_original else indent
            new_indent = anchors[-1].realigned(was)
        else:
            is_first = above.offset < source.line_start(origin)
            was = source.indent(origin) if is_first else indent  # libcst drops a form feed there.
            new_indent = was if was.rpartition("\f")[2] == indent else indent
        text = new_indent + text[len(indent) :]
        anchors = anchors or [_Anchor(source.indent(origin), new_indent)]

        column, punctuation, width = len(new_indent) - len(indent), [], len(text)
        opened: list[tuple[Token, Token, int]] = []  # Only those left open need an anchor.
        for token, following in zip(row, [*row[1:], newline]):
            if token.text in _PUNCTUATION and not token.is_in_string:
                punctuation.append(column)
                if token.text in CLOSING:
                    (opened or anchors).pop()
                elif token.text in OPENING:
                    opened.append((token, following, column))
            elif token.text[0] == "#" and not token.is_in_string:
                width = len(text[:column].rstrip())  # A long comment is no reason to cut code.
            column += len(token.text)
        for bracket in opened:
            anchors.append(_anchor(*bracket, new_indent, source) or anchors[-1])

        texts, limit = [text], source.line_limit
        has_grown = limit and width > limit >= len(source.lines[origin - 1])
        if limit and has_grown and not above.is_in_string and not newline.is_in_string:
            texts = break_line(text, punctuation, limit, source.indent_unit, is_in_brackets)
        yield from (OutputLine(each, origin) for each in texts)
        if len(anchors) == 1 and not newline.is_in_string and not text[:width].endswith("\\"):
            anchors = []
        above = newline


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each line, the last of which is its newline."""
    row = []
    for token in tokens:
        while "\n" in token.text:
            before, newline, after = token.text.partition("\n")
            offset = token.offset + len(before) * token.is_original
            row += [token._replace(text=before)] if before else []
            yield [*row, token._replace(text=newline, offset=offset)]
            row, token = [], token._replace(text=after, offset=offset + token.is_original)
        if token.text:
            row.append(token)


def _anchor(
    bracket: Token, following: Token, column: int, indent: str, source: Source
) -> _Anchor | None:
    """A new bracket stands in for the one that the code after it used to follow, if any."""
    offset = bracket.offset if bracket.is_original else following.offset - 1
    if source.text[offset] not in OPENING or not (bracket.is_original or following.is_original):
        return None
    old_line = source.line_at(offset)
    old_indent, old_column = source.indent(old_line), offset - source.line_start(old_line)
    hangs = source.rest_of_line(offset + 1).lstrip()[:1] in ("", "#")
    shift = (column - len(indent)) - (old_column - len(old_indent))
    return _Anchor(old_indent, indent, None if hangs else old_column + 1, shift)
