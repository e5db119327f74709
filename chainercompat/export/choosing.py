"""Which of a script's calls is exported, and what the user is told if none can be."""

from __future__ import annotations

import enum
import weakref
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from chainercompat.export import ExportError
from chainercompat.export.handover import Exported

NO_LINK = "the script called no link, so there is nothing to export"
_LONGEST_LIST = 30


class Mode(enum.IntEnum):
    """How a call ran. A higher one is better to export."""

    TRAINING = 0
    WITH_BACKPROP = 1
    WITHOUT_BACKPROP = 2


_DESCRIPTIONS = {
    Mode.TRAINING: "only in training mode",
    Mode.WITH_BACKPROP: "with backprop",
    Mode.WITHOUT_BACKPROP: "without backprop",
}


@dataclass
class Candidate:
    """The first call of a link in the best mode in which it ran."""

    name: str
    mode: Mode
    place: str
    has_inner_links: bool = False
    inner_chains: list[str] = field(default_factory=list)
    outcome: Exported | ExportError | None = None
    link: Any = None  # Set with the outcome, as is the checksum of its weights.
    checksum: int = 0

    def is_like(self, other: Candidate) -> bool:
        return (self.name, self.mode) == (other.name, other.mode)


class Names:
    """Names a link after its class: `MLP`, then `MLP:2`, in the order of their first use."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._counts: Counter[str] = Counter()

    def of(self, link: Any) -> str:
        if id(link) not in self._names:
            kind = type(link).__name__
            self._counts[kind] += 1
            count = self._counts[kind]
            self._names[id(link)] = kind if count == 1 else f"{kind}:{count}"
            weakref.finalize(link, self._names.pop, id(link)).atexit = False
        return self._names[id(link)]


def keep_better(candidates: dict[str, Candidate], new: Candidate) -> None:
    if new.name not in candidates or new.mode > candidates[new.name].mode:
        candidates[new.name] = new


def only_choice(outermost: list[Candidate]) -> Candidate:
    if not outermost:
        raise ExportError(NO_LINK)
    best_mode = max(candidate.mode for candidate in outermost)
    if best_mode is Mode.TRAINING:
        raise ExportError(
            "the script called its links only in training mode. Name one with --link, to export "
            f"it in test mode with its final weights:{listing(outermost)}"
        )
    best, *rivals = [candidate for candidate in outermost if candidate.mode is best_mode]
    if rivals:
        raise ExportError(
            f"the script called several links. Choose one with --link:{listing(outermost)}"
        )
    return best


def listing(candidates: Iterable[Candidate]) -> str:
    rows = []
    for each in candidates:
        rows.append(f"{each.name}: called at {each.place}, {_DESCRIPTIONS[each.mode]}")
        rows.extend(f"  {name}: inside {each.name}" for name in each.inner_chains)
    if len(rows) > _LONGEST_LIST:
        rows[_LONGEST_LIST:] = [f"and {len(rows) - _LONGEST_LIST} more"]
    return "".join(f"\n  {row}" for row in rows)
