"""Compares the numbers that two runs printed."""

from __future__ import annotations

import bisect
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from chainercompat.verify.differences import (
    MOST_DIFFERENCES,
    RELATIVE_TOLERANCE,
    SMALLEST_SCALE,
    Difference,
    Tally,
)
from chainercompat.verify.events import Event, Recording
from chainercompat.verify.output_lines import Value, parse

STREAMS = ("stdout", "stderr")
NOT_PRINTED = "not printed"
# Rounding may tip the last digit of a number that is printed to this many places or more.
FEWEST_PLACES = 3


class Slot(NamedTuple):
    """One of the numbers in the lines that one `print` writes."""

    stream: str
    wording: str
    position: int


class _Printed(NamedTuple):
    slot: Slot
    value: Value


class Output:
    def __init__(self, recording: Recording, stream: str) -> None:
        self.by_wording: defaultdict[str, list[_Printed]] = defaultdict(list)
        for line in parse(recording.output(stream)):
            self.by_wording[line.wording] += [
                _Printed(Slot(stream, line.wording, position), value)
                for position, value in enumerate(line.values)
            ]
        writes = (event for event in recording.events("print") if event.subject == stream)
        self._writes = sorted(writes, key=lambda event: event.facts["offset"])
        self._offsets = [event.facts["offset"] for event in self._writes]

    def write_of(self, printed: _Printed | None) -> Event | None:
        index = bisect.bisect_left(self._offsets, printed.value.offset) if printed else 0
        return self._writes[index - 1] if index else None

    def is_line_number(self, printed: _Printed | None) -> bool:
        """A log message may give its own line, which the migration moves."""
        write = self.write_of(printed)
        return bool(printed and write and write.site and printed.value.text == str(write.site.line))

    def apart_from(self, other: Output) -> list[_Printed]:
        """The values in lines whose wording `other` never uses."""
        own = (found for key, found in self.by_wording.items() if key not in other.by_wording)
        return sorted((each for found in own for each in found), key=lambda each: each.value.offset)


def compare_printed(
    ours: Recording, theirs: Recording, tally: Tally, excused: Callable[[Slot, Event | None], bool]
) -> None:
    """`excused` is asked about each number that differs."""
    for stream in STREAMS:
        outputs = Output(ours, stream), Output(theirs, stream)
        found = []
        for first, second in _pairs(*outputs, stream, tally):
            relative = _relative(first.value.text, second.value.text) if first and second else None
            if relative is not None and relative <= RELATIVE_TOLERANCE:
                tally.agree(1, relative)
                tally.printed += 1
            elif first and second and excused(first.slot, outputs[0].write_of(first)):
                continue
            elif not all(map(Output.is_line_number, outputs, (first, second))):
                found.append((first, second, relative))
        found.sort(key=lambda each: each[0].value.offset if each[0] else math.inf)
        for first, second, relative in found[:MOST_DIFFERENCES]:
            write, their_write = outputs[0].write_of(first), outputs[1].write_of(second)
            either = write or their_write
            tally.differ(
                Difference(
                    "printed",
                    either.step if either else tally.steps + 1,
                    write.time if write else math.inf,
                    next(each.value.label for each in (first, second) if each),
                    first.value.text if first else NOT_PRINTED,
                    second.value.text if second else NOT_PRINTED,
                    relative or math.inf,
                    write.site if write else None,
                    their_write.site if their_write else None,
                )
            )


def _pairs(
    ours: Output, theirs: Output, stream: str, tally: Tally
) -> Iterator[tuple[_Printed | None, _Printed | None]]:
    for wording, values in ours.by_wording.items():
        if wording in theirs.by_wording:
            # By label, so that one array of another length does not shift the rest.
            first, second = _by_label(values), _by_label(theirs.by_wording[wording])
            for label in {**first, **second}:
                yield from zip_longest(first[label], second[label])
    # Libraries write to stderr too, and not the same things.
    if stream == "stdout" and ours.by_wording.keys() != theirs.by_wording.keys():
        tally.notes.add("The two sides print different words. Only numbers are compared.")
        reworded = ours.apart_from(theirs)
        if reworded:
            yield from zip_longest(reworded, theirs.apart_from(ours))


def _by_label(values: list[_Printed]) -> defaultdict[str, list[_Printed]]:
    groups = defaultdict(list)
    for printed in values:
        groups[printed.value.label].append(printed)
    return groups


def _relative(ours: str, theirs: str) -> float:
    """The relative difference, less what printing few digits explains."""
    try:
        first, second = float(ours), float(theirs)
    except ValueError:  # true, false, None
        return 0.0 if ours.lower() == theirs.lower() else math.inf
    if first == second or (math.isnan(first) and math.isnan(second)):
        return 0.0
    if not math.isfinite(first - second):
        return math.inf
    relative = abs(first - second) / max(abs(first), abs(second), SMALLEST_SCALE)
    if ours.lstrip("+-").isdigit() and theirs.lstrip("+-").isdigit():
        return relative if relative > RELATIVE_TOLERANCE else math.inf  # Counts are exact.
    places = max(-int(Decimal(text).as_tuple().exponent) for text in (ours, theirs))
    tipped = places >= FEWEST_PLACES and abs(first - second) < 1.5 * 10.0**-places
    return 0.0 if tipped and relative > RELATIVE_TOLERANCE else relative
