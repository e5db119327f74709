"""Shortens an edited file to the parts whose syntax the edits may have broken."""

from __future__ import annotations

import ast
import bisect
import re
from collections.abc import Iterator
from typing import Any

from chainercompat.migration.editing.layout import OutputLine
from chainercompat.migration.editing.source import Source, first_line

_BLOCKS = ("body", "orelse", "handlers", "finalbody")
_QUOTES = re.compile("'''|\"\"\"")


def abridged(lines: list[OutputLine], source: Source, tree: ast.Module) -> str:
    """The edited text, with `pass` in place of each statement that came through unchanged."""
    texts: list[str | None] = [None] * len(source.lines)  # What each line of the source became.
    last = 0
    for line in lines:
        # A line that has moved up or down stays where it now is.
        last = max(last, line.origin - 1)
        so_far = texts[last]
        texts[last] = line.text if so_far is None else f"{so_far}\n{line.text}"
    changed = [n for n, (new, old) in enumerate(zip(texts, source.lines), 1) if new != old]
    # Quotes that open or close a long string change the meaning of unchanged lines too.
    has_quotes = any(_QUOTES.search(f"{texts[n - 1]}\n{source.lines[n - 1]}") for n in changed)
    for first, last in () if has_quotes else _unchanged(tree, changed):
        texts[first - 1 : last] = [f"{source.indent(first)}pass", *[None] * (last - first)]
    return "\n".join([text for text in texts if text is not None] + [""])


def _unchanged(node: Any, changed: list[int]) -> Iterator[tuple[int, int]]:
    """The first and last lines of each run of neighbouring statements without a changed line."""
    pending = [node]
    while pending:
        node = pending.pop()
        for block in _BLOCKS:
            first = last = 0
            for statement in getattr(node, block, ()):
                start = first or first_line(statement)
                end = statement.end_lineno
                is_same = bisect.bisect_left(changed, start) == bisect.bisect_right(changed, end)
                if is_same and block != "handlers":
                    first, last = start, end
                    continue
                pending.append(statement)
                if first:
                    yield first, last
                first = 0
            if first:
                yield first, last
