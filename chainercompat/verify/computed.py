"""Compares the weights, outputs, losses and gradients of two recordings."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from chainercompat.verify.alignment import align
from chainercompat.verify.differences import (
    ABSENT,
    GRADIENT_FLOOR,
    Difference,
    Tally,
    relative_difference,
    tolerance,
)
from chainercompat.verify.events import Digest, Event, Recording, read
from chainercompat.verify.probe.pairing import pair
from chainercompat.verify.workers import compare_in_any_order

KINDS = ("initial", "statistics", "output", "loss", "gradients", "weights", "final")
# An update may be wrong by this share of itself, plus the rounding of the weights.
UPDATE_TOLERANCE, WEIGHT_ROUNDING = 1e-3, 3e-6


def compare_computed(ours: Recording, theirs: Recording, tally: Tally) -> None:
    (our_traces, our_workers), (their_traces, their_workers) = (
        _sorted_out(ours),
        _sorted_out(theirs),
    )
    for our_trace, their_trace in zip_longest(our_traces, their_traces):
        comparison = _Comparison(tally)
        for our_event, their_event in align(_events(our_trace), _events(their_trace)):
            comparison.take(our_event, their_event)
        comparison.finish()
    pooled = (chain.from_iterable(map(_events, each)) for each in (our_workers, their_workers))
    compare_in_any_order(*pooled, tally=tally)


def _sorted_out(recording: Recording) -> tuple[list[Path], list[Path]]:
    """The traces that have an order, and those of workers, who share their tasks by chance."""
    ordered: list[Path] = []
    workers: list[Path] = []
    for trace in recording.traces:
        if next(read(trace, *set(KINDS) - {"final"}), None):
            facts = next(read(trace, "thread")).facts
            is_free = facts["is_worker"] and not next(read(trace, "weights"), None)
            (workers if is_free or facts["is_in_pool"] else ordered).append(trace)
    return ordered, workers


def _events(trace: Path | None) -> Iterator[Event]:
    return read(trace, *KINDS) if trace else iter(())


class _Comparison:
    """Of one thread with its counterpart."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._largest_gradient: defaultdict[str, float] = defaultdict(float)
        self._last_weights: dict[str, tuple[Digest, Digest]] = {}
        self._paired: set[tuple[str, str]] = set()
        self._lone: dict[tuple[str, str], Difference] = {}
        self._steps = 0
        self._time = 0.0

    def take(self, ours: Event | None, theirs: Event | None) -> None:
        self._time = ours.time if ours else self._time
        if ours and theirs:
            self._paired.add((ours.kind, ours.subject))
            self._compare(ours, theirs)
        elif event := ours or theirs:
            lone = Difference(event.kind, event.step, event.time, event.subject, ABSENT, ABSENT)
            if ours:
                lone = replace(lone, original="computed", site=event.site)
            else:  # The other side's clock says nothing about the original's order.
                lone = replace(lone, candidate="computed", candidate_site=event.site)
                lone = replace(lone, time=self._time)
            self._lone.setdefault((event.kind, event.subject), lone)

    def finish(self) -> None:
        self._tally.steps += self._steps
        for key, lone in self._lone.items():
            if lone.kind in ("loss", "weights") or (lone.kind == "output" and key in self._paired):
                self._tally.differ(lone)
            elif lone.kind == "output":
                self._tally.not_compared["some outputs"] = (
                    "only one side calls those links directly"
                )

    def _compare(self, ours: Event, theirs: Event) -> None:
        floor = None
        if ours.kind == "gradients":
            self._steps = ours.step
            largest = max(self._largest_gradient[ours.subject], ours.norm)
            self._largest_gradient[ours.subject] = largest
            floor = GRADIENT_FLOOR * largest
        for difference in self._differences(ours, theirs, floor):
            self._tally.differ(difference)

    def _differences(self, ours: Event, theirs: Event, floor: float | None) -> Iterator[Difference]:
        for name, their_name in _names(ours, theirs):
            first, second = ours.arrays.get(name), theirs.arrays.get(their_name)
            relative = math.inf
            if ours.kind in ("statistics", "final") and not (first and second):
                continue  # A link of Chainer's may keep other values in another release.
            if first and second:
                relative = relative_difference(first, second, floor)
                wrong_update = self._update_error(ours.kind, name, first, second)
                if relative <= tolerance(first) and not wrong_update:
                    if ours.kind != "final":  # Nearly all have been counted as weights.
                        self._tally.agree(ours.kind, first.size - first.broken, relative)
                    if first.broken and ours.kind == "loss":
                        self._tally.notes.add("The loss is NaN or infinite on both sides.")
                    continue
                relative = max(relative, wrong_update)
            yield Difference(
                ours.kind,
                ours.step,
                ours.time,
                ours.subject if ours.kind in ("output", "loss") else name,
                first.describe() if first else ABSENT,
                second.describe() if second else ABSENT,
                relative,
                ours.site,
                theirs.site,
                (first, second),
                their_name,
            )

    def _update_error(self, kind: str, name: str, ours: Digest, theirs: Digest) -> float:
        """How wrong the change since the last step is, or 0. The weights would hide it for long."""
        if kind not in ("initial", "weights") or ours.shape != theirs.shape or ours.half:
            return 0.0
        before = self._last_weights.get(name)
        self._last_weights[name] = ours, theirs
        if not before or before[0].shape != ours.shape:
            return 0.0
        our_change, their_change = (
            [new - old for new, old in zip(now.sketch, then.sketch)]
            for now, then in zip((ours, theirs), before)
        )
        error, change = math.dist(our_change, their_change), math.hypot(*our_change)
        allowed = UPDATE_TOLERANCE * change + WEIGHT_ROUNDING * max(ours.norm, 1e-2)
        return error / (change or error) if error > allowed else 0.0


def _names(ours: Event, theirs: Event) -> Iterator[tuple[str, str]]:
    names = {name: name for name in ours.arrays}
    if ours.arrays.keys() != theirs.arrays.keys():
        names = pair(*([(n, d.shape) for n, d in each.arrays.items()] for each in (ours, theirs)))
    yield from ((name, names.get(name, name)) for name in ours.arrays)
    taken = set(names.values())
    yield from ((name, name) for name in theirs.arrays if name not in taken)
