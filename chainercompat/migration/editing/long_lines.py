"""Breaks the lines that the edits made longer than the file's author would have."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from chainercompat.migration.editing.layout import OutputLine, mark_beginnings
from chainercompat.migration.editing.source import TOKEN, Source, indent_of

_MOST_LINES = 4
_WORTH_A_BREAK = 16  # Columns.
_SHORT_INDEX = re.compile(r"\[-?\w{1,3}\]")  # Not worth a line of its own.


@dataclass
class _Group:
    """The inside of a bracket, as far as it lies on the line."""

    depth: int
    start: int
    commas: list[int] = field(default_factory=list)
    is_closed: bool = False


def break_long_lines(lines: list[OutputLine], source: Source) -> list[OutputLine]:
    limit = source.line_limit
    if limit is None or not (grown := _grown(lines, source, limit)):
        return lines
    mark_beginnings(lines)
    broken = list(lines)
    for index in reversed(grown):
        line = lines[index]
        if not any(each.is_in_string for each in lines[index : index + 2]):
            texts = _break_line(line.text, limit, source.indent_unit, line.is_in_brackets)
            broken[index : index + 1] = [OutputLine(text, line.origin) for text in texts]
    return broken


def _grown(lines: list[OutputLine], source: Source, limit: int) -> list[int]:
    return [
        index
        for index, line in enumerate(lines)
        if len(line.text) > limit >= len(source.lines[line.origin - 1])
        and _width_of_code(line.text) > limit
    ]


def _width_of_code(text: str) -> int:
    """A comment that runs over is no reason to cut the code before it."""
    comments = (token.start() for token in TOKEN.finditer(text) if token.lastgroup == "comment")
    return len(text[: next(comments, None)].rstrip())


def _break_line(text: str, limit: int, unit: str, is_continuation: bool) -> list[str]:
    """Break within the outermost bracket that will do: aligned with it, or else hanging from it.

    If none does, the narrowest layout is still better than one very long line.
    """
    tried = []
    indent = indent_of(text)
    hanging = indent + unit * (1 + text.endswith(":"))
    for group in _groups(text, is_continuation):
        layouts = [_fill(text, [], group.commas, indent.ljust(group.start), limit)]
        if group.is_closed and group.depth:
            layouts.append(_fill(text, [group.start], group.commas, hanging, limit))
        for lines in (each for each in layouts if len(each) <= _MOST_LINES):
            if _width(lines) <= limit:
                return lines
            tried.append(lines)
    narrowest = min(tried, key=_width, default=[text])
    return narrowest if _width(narrowest) + _WORTH_A_BREAK <= len(text) else [text]


def _width(lines: list[str]) -> int:
    return max(map(len, lines))


def _fill(text: str, cuts: list[int], commas: list[int], indent: str, limit: int) -> list[str]:
    """Cut at the given places, and after each comma where the next item would not fit."""
    for comma, following in zip(commas, [*commas[1:], len(text)]):
        so_far = indent + text[cuts[-1] : following].lstrip() if cuts else text[:following]
        cuts = [*cuts, comma] if len(so_far) > limit else cuts
    first, *rest = (text[start:end] for start, end in zip([0, *cuts], [*cuts, None]))
    return [first.rstrip(), *(indent + part.strip() for part in rest)]


def _groups(text: str, is_continuation: bool) -> list[_Group]:
    """Outermost first. The lines below may be aligned with an open bracket, so none may move."""
    opened = [_Group(0, 0)] if is_continuation else []
    groups = list(opened)
    for token in TOKEN.finditer(text):
        has_more = text[token.end() :].lstrip()[:1] not in ("", "#", ")", "]", "}")
        if token.lastgroup == "open":
            opened.append(_Group(len(opened) + 1, token.end()))
            is_short_index = _SHORT_INDEX.match(text, token.start())
            groups += opened[-1:] * (has_more and not is_short_index)
        elif token.lastgroup == "close" and opened:
            opened.pop().is_closed = True
        elif token.lastgroup == "comma" and opened and has_more:
            opened[-1].commas.append(token.end())
    free = (group for group in groups if not opened or group.start >= opened[-1].start)
    return sorted(free, key=lambda group: (group.depth, -group.start))
