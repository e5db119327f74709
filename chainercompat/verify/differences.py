"""What a comparison finds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from chainercompat.verify.events import Digest, Site

RELATIVE_TOLERANCE = 1e-4
# Values smaller than this are judged as if they had this size.
SMALLEST_SCALE = 1e-2
# A small result cannot be told from rounding. One that passes, though off by this share, is named.
UNLIKE = 0.1
TOO_SMALL = "they differ, but by less than 1e-6"
# A gradient is judged against at least this share of the model's largest whole gradient so far:
# one that should be 0, such as that of a bias before batch normalisation, is all rounding.
GRADIENT_FLOOR = 0.05
MOST_DIFFERENCES = 50
ABSENT = "absent"


@dataclass(frozen=True)
class Difference:
    kind: str  # initial, output, loss, gradients, weights, statistics, final, printed or written
    step: int
    time: float  # When the original got there, which orders the differences.
    subject: str  # A link, a parameter or a file, or the words before a printed number.
    original: str
    candidate: str
    relative: float = math.inf
    site: Site | None = None  # In the original.
    candidate_site: Site | None = None
    arrays: tuple[Digest | None, Digest | None] = (None, None)
    candidate_subject: str = ""  # A port may have renamed the parameter.


@dataclass
class Tally:
    values: int = 0
    steps: int = 0
    largest: float = 0.0  # Relative, among the values that agree.
    differences: list[Difference] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)  # Of the values that were compared.
    files: int = 0
    not_compared: dict[str, str] = field(default_factory=dict)  # What, and why not.

    def agree(self, kind: str, values: int, relative: float) -> None:
        self.kinds.add(kind)
        self.values += values
        self.largest = max(self.largest, relative)

    def differ(self, difference: Difference) -> None:
        """Keeps the earliest differences only."""
        self.differences.append(difference)
        self.differences.sort(key=lambda each: each.time)
        del self.differences[MOST_DIFFERENCES:]


def relative_difference(ours: Digest, theirs: Digest, floor: float | None = None) -> float:
    """The distance as a share of the larger norm, or of `floor` if that is larger still."""
    if floor is None:
        floor = SMALLEST_SCALE * math.sqrt(ours.size)
    distance = ours.distance(theirs)
    return distance and distance / (max(ours.norm, theirs.norm, floor) or distance)


def tolerance(digest: Digest) -> float:
    return 1e-2 if digest.half else RELATIVE_TOLERANCE
