"""The plain data that the stages of a migration hand to one another."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class Tier(str, enum.Enum):
    PLAIN = "plain"
    SHIM = "shim"
    MANUAL = "manual"


@dataclass(frozen=True, order=True)
class Location:
    """A place in the file as the user saved it. All three numbers count from 1."""

    line: int
    column: int
    cell: int | None = None  # In a notebook, where `line` counts within the cell.


@dataclass(frozen=True)
class Finding:
    location: Location
    rule: str
    message: str
    tier: Tier


@dataclass(frozen=True)
class Detected:
    """The major version that a file was written for, and how we know."""

    version: int
    reason: str  # A clause, such as "requirements.txt asks for `chainer==4.5.0`".
    #: If `version` is a guess: every version that it may be, this one included.
    candidates: tuple[int, ...] = ()
    #: Whether edits were made that another candidate would not get, which the code no longer shows.
    is_acted_on: bool = False
    #: Whether a later run dates the file again, although the record holds this.
    is_provisional: bool = False

    @property
    def is_guess(self) -> bool:
        return len(self.candidates) > 1

    def as_dict(self) -> dict[str, Any]:
        flags = {"acted_on": self.is_acted_on, "provisional": self.is_provisional}
        facts = {"version": self.version, "reason": self.reason, "candidates": self.candidates}
        return facts | {name: True for name, is_set in flags.items() if is_set}


@dataclass(frozen=True)
class Options:
    target: int = 7
    plain: bool = False
    select: frozenset[str] | None = None  # None selects every rule.
    ignore: frozenset[str] = frozenset()
    from_chainer: int | None = None
    from_python: int | None = None

    def enables(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)


@dataclass(frozen=True)
class Outcome:
    """What migrating one file gives. Nothing has been written yet."""

    data: bytes  # The new content, in the file's own format.
    text: str  # The same as Python source, with "\n" line ends.
    lines: tuple[int, ...]  # For each line of `text`, the line of the user's file it came from.
    findings: tuple[Finding, ...] = ()
    notes: frozenset[str] = field(default_factory=frozenset)  # Said once, in the summary.
    renamed: Path | None = None  # Where the file must move, as `async.py` does.
