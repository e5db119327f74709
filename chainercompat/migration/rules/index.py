"""Things by name, each worked out only when a rule asks for that name."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Index(Generic[T]):
    """`finish(name, candidates[name])` gives the things of one name."""

    def __init__(
        self, candidates: Mapping[str, Any], finish: Callable[[str, Any], list[T]]
    ) -> None:
        self.names = candidates.keys()
        self._candidates = candidates
        self._finish = finish
        self._finished: dict[str, list[T]] = {}

    def __getitem__(self, name: str) -> list[T]:
        if name not in self._finished:
            self._finished[name] = self._finish(name, self._candidates[name])
        return self._finished[name]

    def select(self, wanted: tuple[str, ...]) -> list[T]:
        found: list[T] = []
        for name in matching(self.names, wanted):
            found += self[name]
        return found


def matching(names: Any, wanted: tuple[str, ...]) -> Iterable[str]:
    """Those of a dict's keys that are wanted, sorted. A name that ends in `*` is a prefix."""
    exact, prefixes = split(wanted)
    found = names & exact
    if prefixes:
        found.update([name for name in names if name.startswith(prefixes)])
    return sorted(found) if len(found) > 1 else found


@functools.cache
def split(wanted: tuple[str, ...]) -> tuple[set[str], tuple[str, ...]]:
    return set(wanted), tuple(name[:-1] for name in wanted if name.endswith("*"))
