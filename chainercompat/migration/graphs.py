"""The one walk over a graph, be it of calls, imports, values or control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def closure(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The starts and all that they lead to, each once and the nearest first. It is lazy."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for each in found:
        yield each
        for successor in successors(each):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
