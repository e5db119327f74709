"""Compares what workers computed, whichever of them took which task."""

from __future__ import annotations

import bisect
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from chainercompat.verify.differences import (
    ABSENT,
    GRADIENT_FLOOR,
    SMALLEST_SCALE,
    Difference,
    Tally,
    relative_difference,
    tolerance,
)
from chainercompat.verify.events import Digest, Event

# Every worker records these for itself, so their number says nothing.
_ONCE_A_WORKER = ("initial", "final")


@dataclass(frozen=True)
class _Array:
    event: Event
    name: str
    digest: Digest

    @property
    def first(self) -> float:
        return self.digest.sketch[0] if self.digest.sketch else 0.0


def compare_in_any_order(ours: Iterable[Event], theirs: Iterable[Event], *, tally: Tally) -> None:
    """Each array has to have a counterpart of its own on the other side."""
    our_groups, their_groups = _grouped(ours), _grouped(theirs)
    for key in {**our_groups, **their_groups}:
        kind = key[0]
        if kind in ("statistics", "final") and not (our_groups[key] and their_groups[key]):
            continue
        spare = sorted(their_groups[key], key=lambda array: array.first)
        missing = list(_unmatched(our_groups[key], spare, tally))
        for array in missing:
            nearest = min(spare, key=lambda it: it.digest.distance(array.digest), default=None)
            tally.differ(_difference(array, nearest))
        if not missing and kind not in _ONCE_A_WORKER:
            for array in spare:
                tally.differ(_difference(None, array))


def _grouped(
    events: Iterable[Event],
) -> defaultdict[tuple[str, str, tuple[int, ...]], list[_Array]]:
    """Not by the model's number, which depends on the tasks that its worker had before."""
    groups = defaultdict(list)
    for event in events:
        for name, digest in event.arrays.items():
            key = event.kind, name.rpartition("/")[2], digest.shape
            groups[key].append(_Array(event, name, digest))
    return groups


def _unmatched(ours: list[_Array], spare: list[_Array], tally: Tally) -> Iterator[_Array]:
    """Takes the counterpart of each of `ours` out of `spare`, which is sorted."""
    firsts = [array.first for array in spare]
    largest = max((array.event.norm for array in ours), default=0.0)
    for array in ours:
        digest, kind = array.digest, array.event.kind
        floor = SMALLEST_SCALE * math.sqrt(digest.size)
        floor = GRADIENT_FLOOR * largest if kind == "gradients" else floor
        reach = 2 * tolerance(digest) * max(digest.norm, floor)
        start = bisect.bisect_left(firsts, array.first - reach)
        for index in range(start, bisect.bisect_right(firsts, array.first + reach)):
            relative = relative_difference(digest, spare[index].digest, floor)
            if relative <= tolerance(digest):
                if kind not in _ONCE_A_WORKER:
                    tally.agree(kind, digest.size - digest.broken, relative)
                    del spare[index], firsts[index]
                break
        else:
            yield array


def _difference(ours: _Array | None, theirs: _Array | None) -> Difference:
    either = ours or theirs
    assert either
    event = either.event
    return Difference(
        event.kind,
        event.step,
        event.time if ours else math.inf,
        event.subject if event.kind in ("output", "loss") else either.name,
        ours.digest.describe() if ours else ABSENT,
        theirs.digest.describe() if theirs else ABSENT,
        relative_difference(ours.digest, theirs.digest) if ours and theirs else math.inf,
        ours.event.site if ours else None,
        theirs.event.site if theirs else None,
        (ours.digest if ours else None, theirs.digest if theirs else None),
        theirs.name if theirs else "",
    )
