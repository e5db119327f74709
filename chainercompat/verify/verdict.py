"""The answer of `verify`."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

from chainercompat.migration.project.era import Era
from chainercompat.verify.differences import Tally


class Result(str, enum.Enum):
    SAME = "same"
    DIFFERENT = "different"
    NOT_DETERMINISTIC = "not-deterministic"
    NOTHING_RECORDED = "nothing-recorded"
    CRASHED = "crashed"
    TIMED_OUT = "timed-out"
    UNPROVEN = "unproven"


@dataclass(frozen=True)
class Stack:
    """What a side ran on, by the word of its own processes."""

    python: str
    chainer: str | None  # None if the program never imported it.

    def __str__(self) -> str:
        python = f"Python {self.python.rpartition('.')[0]}"
        return f"Chainer {self.chainer} with {python}" if self.chainer else python


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    source: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Row:
    """One difference, in the user's terms."""

    step: int
    kind: str
    name: str
    original: str
    candidate: str
    relative: float | None  # None where the two cannot be subtracted.
    place: Place | None


@dataclass(frozen=True)
class Failure:
    side: str  # "original" or "candidate"
    status: int | None
    traceback: str


@dataclass
class Verdict:
    result: Result
    summary: str
    candidate: str  # What the other side is called.
    tally: Tally = field(default_factory=Tally)
    rows: list[Row] = field(default_factory=list)
    # Where the first difference arises, in the original and in a candidate that the user wrote.
    place: Place | None = None
    candidate_place: Place | None = None
    cause: str = ""
    failure: Failure | None = None
    stacks: dict[str, Stack] = field(default_factory=dict)  # Of "original" and "candidate".
    era: Era | None = None  # What the original was taken to be written for.
    era_warnings: list[str] = field(default_factory=list)
    losses: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))

    @property
    def exit_status(self) -> int:
        if self.result is Result.SAME:
            return 0
        candidate_crashed = (
            self.result is Result.CRASHED and self.failure and self.failure.side == "candidate"
        )
        return 1 if self.result is Result.DIFFERENT or candidate_crashed else 2
