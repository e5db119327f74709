"""Breaks the lines that the edits made longer than the file's author would have."""

from __future__ import annotations

from dataclasses import dataclass, field

from chainercompat.migration.editing.source import indent_of

_MOST_LINES = 4
_WORTH_A_BREAK = 16  # Columns.
OPENING, CLOSING = frozenset("([{"), frozenset(")]}")


@dataclass
class _Group:
    """The inside of a bracket, as far as it lies on the line."""

    depth: int
    start: int
    commas: list[int] = field(default_factory=list)
    is_closed: bool = False


def break_line(
    text: str, punctuation: list[int], limit: int, unit: str, is_continuation: bool
) -> list[str]:
    """Break within the outermost bracket that will do: aligned with it, or else hanging from it.

    If none does, the narrowest layout is still better than one very long line. `punctuation`
    holds the columns of the brackets and commas.
    """
    tried = []
    indent = indent_of(text)
    hanging = indent + unit * (1 + text.endswith(":"))
    for group in _groups(text, punctuation, is_continuation):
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


def _groups(text: str, punctuation: list[int], is_continuation: bool) -> list[_Group]:
    """Outermost first. The lines below may be aligned with an open bracket, so none may move."""
    opened = [_Group(0, 0)] if is_continuation else []
    groups = list(opened)
    for column in punctuation:
        mark, rest = text[column], text[column + 1 :]
        has_more = rest.lstrip()[:1] not in ("", "#", *CLOSING)
        if mark in OPENING:
            opened.append(_Group(len(opened) + 1, column + 1))
            index, bracket, _ = rest.removeprefix("-")[:4].partition("]")
            is_short_index = mark + bracket == "[]" and f"_{index}".isidentifier()
            groups += opened[-1:] * (has_more and not is_short_index)
        elif mark in CLOSING and opened:
            opened.pop().is_closed = True
        elif opened and has_more:
            opened[-1].commas.append(column + 1)
    free = (group for group in groups if not opened or group.start >= opened[-1].start)
    return sorted(free, key=lambda group: (group.depth, -group.start))
