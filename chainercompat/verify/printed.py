"""Compares the numbers that two runs printed."""

from __future__ import annotations

import bisect
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import count, zip_longest
from typing import NamedTuple, Optional

from chainercompat.verify.differences import (
    MOST_DIFFERENCES,
    RELATIVE_TOLERANCE,
    SMALLEST_SCALE,
    TOO_SMALL,
    UNLIKE,
    Difference,
    Tally,
)
from chainercompat.verify.events import Event, Recording
from chainercompat.verify.output_lines import Value, parse

STREAMS = ("stdout", "stderr")
# Rounding may tip the last digit of a number that is printed to this many places or more.
FEWEST_PLACES = 3


class Slot(NamedTuple):
    """One of the numbers in the lines that one `print` writes."""

    output: str  # A stream or a file.
    wording: str
    position: int
    time_word: str = ""  # The word or unit beside it that suggests a time.


class _Printed(NamedTuple):
    slot: Slot
    value: Value


# Equal in Python, and a library may give either: `strtobool` once gave the integer.
_TRUTHS = {"true": "1", "false": "0"}
# Asked about each number that differs, with the write that printed it.
Excuse = Callable[[Slot, Optional[Event]], bool]


class Output:
    """The numbers in a text. `writes` say which line of the program printed each part."""

    def __init__(
        self,
        text: bytes,
        name: str,
        writes: Iterable[Event] = (),
        recording: Recording | None = None,
        in_any_order: bool = False,
    ) -> None:
        self.name = name
        self._recording = recording
        self._writes = sorted(writes, key=lambda event: event.facts["offset"])
        self._offsets = [event.facts["offset"] for event in self._writes]
        lines: defaultdict[str, list[list[_Printed]]] = defaultdict(list)
        self.times: defaultdict[Slot, list[_Printed]] = defaultdict(list)
        self.words: list[str] = []  # Of each line that has any.
        for line in parse(text):
            slots = (Slot(name, line.wording, position) for position in count())
            lines[line.wording].append(list(map(_Printed, slots, line.values)))
            for position, time in enumerate(line.times):
                slot = Slot(name, line.wording, position, time.label)
                self.times[slot].append(_Printed(slot, time))
            if line.words:
                self.words.append(" ".join(line.words))
        has_workers = any(event.facts["by_worker"] for event in self._writes)
        if has_workers or in_any_order:
            self.words.sort()
            for times in self.times.values():
                times.sort(key=lambda each: _magnitude(each.value.text))
        self.by_wording: dict[str, list[_Printed]] = {}
        for wording, alike in lines.items():
            firsts = (line[0] for line in alike if line)
            if in_any_order or (has_workers and any(map(self._is_from_a_worker, firsts))):
                alike.sort(key=lambda line: [_magnitude(each.value.text) for each in line])
            self.by_wording[wording] = [each for line in alike for each in line]

    def _is_from_a_worker(self, printed: _Printed) -> bool:
        """Workers print in any order."""
        write = self.write_of(printed)
        return bool(write and write.facts["by_worker"])

    def write_of(self, printed: _Printed | None) -> Event | None:
        index = bisect.bisect_left(self._offsets, printed.value.offset) if printed else 0
        return self._writes[index - 1] if index else None

    def is_line_number(self, printed: _Printed | None) -> bool:
        """A log message may give its own line, which the migration moves."""
        if printed and self._recording and printed.value.text in self._recording.logged_lines:
            return True
        write = self.write_of(printed)
        return bool(printed and write and write.site and printed.value.text == str(write.site.line))

    def apart_from(self, other: Output) -> list[_Printed]:
        """The values in lines whose wording `other` never uses."""
        own = (found for key, found in self.by_wording.items() if key not in other.by_wording)
        return sorted((each for found in own for each in found), key=lambda each: each.value.offset)


def compare_printed(ours: Recording, theirs: Recording, tally: Tally, excused: Excuse) -> None:
    writes = [list(recording.events("print")) for recording in (ours, theirs)]
    for stream in STREAMS:
        first, second = (
            Output(run.output(stream), stream, (it for it in marks if it.subject == stream), run)
            for run, marks in zip((ours, theirs), writes)
        )
        for difference in compare_outputs(first, second, tally, excused, "printed"):
            tally.differ(difference)
        if stream == "stdout" and first.words != second.words:
            tally.not_compared["the printed words"] = "they differ"


def compare_outputs(
    ours: Output, theirs: Output, tally: Tally, excused: Excuse, kind: str
) -> Iterator[Difference]:
    """The first differences. What agrees is added to `tally`."""
    found = []
    for first, second in _pairs(ours, theirs):
        relative = _relative(first.value.text, second.value.text) if first and second else None
        if relative is not None and relative <= RELATIVE_TOLERANCE:
            if first and second and not first.slot.time_word:  # Two times may agree by chance.
                tally.agree(kind, 1, relative)
                if _are_small_and_unlike(first.value.text, second.value.text):
                    tally.not_compared[f"some numbers in {ours.name}"] = TOO_SMALL
        elif first and second and excused(first.slot, ours.write_of(first)):
            continue
        elif not (ours.is_line_number(first) and theirs.is_line_number(second)):
            found.append((first, second, relative))
    found.sort(key=lambda each: each[0].value.offset if each[0] else math.inf)
    for first, second, relative in found[:MOST_DIFFERENCES]:
        write, their_write = ours.write_of(first), theirs.write_of(second)
        either = write or their_write
        yield Difference(
            kind,
            either.step if either else tally.steps + 1,
            write.time if write else math.inf,
            next(each.value.label for each in (first, second) if each),
            first.value.text if first else f"not {kind}",
            second.value.text if second else f"not {kind}",
            relative or math.inf,
            write.site if write else None,
            their_write.site if their_write else None,
        )


def _pairs(ours: Output, theirs: Output) -> Iterator[tuple[_Printed | None, _Printed | None]]:
    for wording, values in ours.by_wording.items():
        if wording in theirs.by_wording:
            # By label, so that one array of another length does not shift the rest.
            first, second = _by_label(values), _by_label(theirs.by_wording[wording])
            for label in {**first, **second}:
                yield from zip_longest(first[label], second[label])
    # How often a time is printed may itself depend on the time.
    for slot, times in ours.times.items():
        yield from zip(times, theirs.times.get(slot, ()))
    # Libraries write to stderr too, and not the same things.
    if ours.name != "stderr" and (reworded := ours.apart_from(theirs)):
        yield from zip_longest(reworded, theirs.apart_from(ours))


def _magnitude(text: str) -> float:
    """For sorting. What is no finite number goes last."""
    is_number = text[-1].isdigit() or text.endswith(".")
    return float(text) if is_number else math.inf


def _by_label(values: list[_Printed]) -> defaultdict[str, list[_Printed]]:
    groups = defaultdict(list)
    for printed in values:
        groups[printed.value.label].append(printed)
    return groups


def _are_small_and_unlike(ours: str, theirs: str) -> bool:
    first, second = _magnitude(ours), _magnitude(theirs)
    is_small = abs(first - second) <= RELATIVE_TOLERANCE * SMALLEST_SCALE
    return is_small and not math.isclose(first, second, rel_tol=UNLIKE)


def _relative(ours: str, theirs: str) -> float:
    """The relative difference, less what printing few digits explains."""
    try:
        first, second = float(ours), float(theirs)
    except ValueError:  # true, false, None
        first_word, second_word = (_TRUTHS.get(it.lower(), it.lower()) for it in (ours, theirs))
        return 0.0 if first_word == second_word else math.inf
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
