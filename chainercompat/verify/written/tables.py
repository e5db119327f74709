"""Spells JSON and CSV as a line for each value, labelled as a program would print it."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress

_DELIMITER = re.compile(r"[,;\t]")
_WORD = re.compile(r"""\s*["']?[^\W\d][^\n]{0,60}""")


def as_printed(data: bytes) -> bytes:
    """Any other text is left as it is."""
    text = data.decode("utf-8-sig", errors="replace")
    # Numbers stay text, so that their count of digits is known.
    with suppress(ValueError, RecursionError):
        return "\n".join(_leaves("", json.loads(text, parse_float=str))).encode()
    with suppress(csv.Error):
        if cells := list(_cells(text.splitlines())):
            return "\n".join(cells).encode()
    return data


def _leaves(label: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _leaves(f"{label} {key}", value[key])
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(label, each)
    else:
        yield f"{label}: {value}"


def _cells(lines: list[str]) -> Iterator[str]:
    """Of a table whose first row names its columns, by which a column of times is known."""
    delimiter = _DELIMITER.search(lines[0]) if lines else None
    if not delimiter:
        return
    header, *rows = filter(None, csv.reader(lines, delimiter=delimiter[0]))
    is_named = all(_WORD.fullmatch(name) or not name for name in header)
    if (
        is_named
        and not re.search(r"[\s:=][-+.]?\d", lines[0])
        and {*map(len, rows)} == {len(header)}
    ):
        yield from (f"{name}: {cell}" for row in rows for name, cell in zip(header, row))
