"""Tells whether a text that was edited by hand began as the original or as its migration."""

from __future__ import annotations

import re


def is_unmigrated(text: bytes, original: bytes, migrated: bytes) -> bool:
    """By the lines that the migration changed or, if the hand changed all those, by their words."""
    for pieces in (_lines, _words):
        now, old, new = map(pieces, (text, original, migrated))
        if leaning := len(now & (old - new)) - len(now & (new - old)):
            return leaning > 0
    return False


def repeats_an_edit(original: bytes, before: bytes, after: bytes) -> bool:
    """Whether an edit rewrites lines of `original`, for when its migration is not at hand."""
    return not _lines(original).isdisjoint(_lines(before) - _lines(after))


def distance(first: bytes, second: bytes) -> int:
    return len(_lines(first) ^ _lines(second))


def _lines(text: bytes) -> set[bytes]:
    return {line.strip() for line in text.splitlines()}


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"\w+", text))
