"""Pairs the events of two processes, which need not have happened in one order."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby
from typing import Optional

from chainercompat.verify.events import Event

Pair = tuple[Optional[Event], Optional[Event]]


def align(ours: Iterator[Event], theirs: Iterator[Event]) -> Iterator[Pair]:
    """The n-th event of a kind and subject in a step goes with the n-th on the other side."""
    their_steps = (events for _, events in groupby(theirs, lambda event: event.step))
    for _, events in groupby(ours, lambda event: event.step):
        yield from _align_step(events, next(their_steps, iter(())))
    for events in their_steps:
        yield from ((None, event) for event in events)


def _align_step(ours: Iterator[Event], theirs: Iterator[Event]) -> Iterator[Pair]:
    # Nothing waits while the two keep one order, so a long inference needs no memory.
    waiting: defaultdict[tuple[str, str], deque[Event]] = defaultdict(deque)
    for event in ours:
        queue = waiting[event.kind, event.subject]
        while not queue and (other := next(theirs, None)):
            waiting[other.kind, other.subject].append(other)
        yield event, queue.popleft() if queue else None
    for queue in waiting.values():
        yield from ((None, other) for other in queue)
    yield from ((None, other) for other in theirs)
