"""Things by name, each worked out only when a rule asks for that name."""

from __future__ import annotations

import functools
import sys
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Index(Generic[T]):
    """`finish(name, candidates[name])` gives the things of one name."""

    def __init__(
        self, candidates: Mapping[str, Any], finish: Callable[[str, Any], list[T]]
    ) -> None:
        self.names = frozenset(candidates)
        self._candidates = candidates
        self._sorted = sorted(candidates)
        self._finish = finish
        self._finished: dict[str, list[T]] = {}

    def __getitem__(self, name: str) -> list[T]:
        if name not in self._finished:
            self._finished[name] = self._finish(name, self._candidates[name])
        return self._finished[name]

    def select(self, wanted: tuple[str, ...]) -> list[T]:
        """In the order of their names. A name that ends in `*` is a prefix."""
        exact, prefixes = _split(wanted)
        names = self.names & exact
        for prefix, beyond in prefixes:
            first, last = bisect_left(self._sorted, prefix), bisect_left(self._sorted, beyond)
            names = names.union(self._sorted[first:last])
        if not names:
            return []
        found: list[T] = []
        for name in sorted(names):
            found += self[name]
        return found


@functools.cache
def _split(wanted: tuple[str, ...]) -> tuple[set[str], list[tuple[str, str]]]:
    prefixes = [name[:-1] for name in wanted if name.endswith("*")]
    return set(wanted), [(prefix, prefix + chr(sys.maxunicode)) for prefix in prefixes]
