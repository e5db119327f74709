"""Decides which Chainer release each file of one project was written for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from chainercompat.migration.model import Detected
from chainercompat.migration.project.era import ANY_RELEASE, FIRST_DAYS, LATEST, RELEASES
from chainercompat.migration.project.release_bounds import Bound, allowed_by, bounds_of
from chainercompat.migration.project.subprojects import Statement, Subproject
from chainercompat.migration.rules import File

_Evidence = Sequence[Sequence[Bound]]  # Of each file.


def detect(
    files: Mapping[Path, File], project: Subproject, root: Path, recorded: Mapping[Path, Detected]
) -> dict[Path, Detected]:
    """The record decides; else the code's bounds, and within them a statement; else a guess."""
    in_python2 = sum(files[path].is_python2 for path in project.files)
    dating = _Dating(project, root, is_python2=2 * in_python2 > len(project.files))
    entries = {path: recorded[path] for path in project.files if path in recorded}
    found = {path: entry for path, entry in entries.items() if not entry.is_provisional}
    undated = {
        path: bounds_of(files[path], _name(path, root))
        for path in project.files
        if path not in found
    }
    # Migration has erased what those files showed, so the record speaks for them.
    certain = [entry for entry in found.values() if not entry.is_guess]
    if found and undated:
        usual = _most_common([*found.values()])
        following = [
            path
            for path, bounds in undated.items()
            if usual.version in allowed_by(bounds) and (certain or path not in entries)
        ]
        for path in following:
            found[path] = _by_own_proof(undated.pop(path)) or usual
        # History says nothing of a file that came after the migration.
        dating.has_history = not entries.keys().isdisjoint(undated)
    # In half-ported code, the files that contradict their project are dated apart.
    while undated:
        usual = dating.decide([*undated.values()])
        for path in [path for path in undated if usual.version in allowed_by(undated[path])]:
            found[path] = _by_own_proof(undated.pop(path)) or usual
    return found


def _most_common(entries: Sequence[Detected]) -> Detected:
    counts = Counter(entry.version for entry in entries)
    return max(entries, key=lambda entry: (counts[entry.version], -entry.version))


def _by_own_proof(bounds: Sequence[Bound]) -> Detected | None:
    allowed = allowed_by(bounds)
    return Detected(min(allowed), _why(bounds, min(allowed))) if len(allowed) == 1 else None


def _why(bounds: Sequence[Bound], release: int) -> str:
    """The few of `bounds` that together leave only this release."""
    reasons, allowed = [], ANY_RELEASE
    while allowed != {release}:
        best = min(bounds, key=lambda bound: len(allowed & bound.releases))
        reasons.append(best.reason)
        allowed &= best.releases
    return ", and ".join(reasons)


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name


class _Dating:
    def __init__(self, project: Subproject, root: Path, *, is_python2: bool) -> None:
        self._is_python2 = is_python2
        self._project = project
        self._root = root
        self.has_history = True

    def decide(self, evidence: _Evidence) -> Detected:
        bounds = _agreeing(evidence, self._project.statements)
        stated: list[Bound] = []
        for statement in self._project.statements:
            # A pin may have been raised after the code was migrated in part, or never been true.
            if statement.releases & allowed_by([*stated, *bounds]):
                reason = f"{_name(statement.path, self._root)} {statement.words}"
                stated.append(Bound(statement.releases, reason))
        # It counts last, since many a ported project has left some Python 2 behind.
        if self._is_python2 and allowed_by([*stated, *bounds]) != {LATEST}:
            bounds.append(Bound(ANY_RELEASE - {LATEST}, f"Chainer {LATEST} has no Python 2"))
        allowed = allowed_by([*stated, *bounds])
        if len(allowed) == 1:
            return Detected(min(allowed), _why([*stated, *bounds], min(allowed)))
        if self.has_history and (day := self._project.last_change):
            reason = f"the Python code was last changed on {day}"
            return _guess(_nearest(allowed, day), allowed, reason)
        if stated and LATEST in allowed and 1 not in allowed_by(stated) and _is_open(stated):
            reason = f"{stated[0].reason}, which allows it, and no history says otherwise"
            return Detected(LATEST, reason)
        if 1 in allowed:
            return _guess(1, allowed, "nothing in the code needs a later Chainer")
        reason = next(each.reason for each in (*stated, *bounds) if 1 not in each.releases)
        return _guess(max(allowed), allowed, f"{reason}, and no history gives a date")


def _is_open(stated: Sequence[Bound]) -> bool:
    """Whether they only set a least release, as `>=2` does."""
    allowed = allowed_by(stated)
    return allowed == set(range(min(allowed), LATEST + 1))


def _guess(release: int, allowed: frozenset[int], reason: str) -> Detected:
    return Detected(release, reason, tuple(sorted(allowed)))


def _agreeing(evidence: _Evidence, statements: Sequence[Statement]) -> list[Bound]:
    """The bounds of all files, or if they contradict each other, of the side that prevails."""
    allowed = [allowed_by(bounds) for bounds in evidence if bounds]
    support = {major: sum(major in each for each in allowed) for major in RELEASES}
    if allowed and max(support.values()) < len(allowed):
        # Only a proof speaks for Chainer 1, since many names that it has lived on for a while.
        if frozenset([1]) not in allowed:
            support[1] = 0
        possible = {major for major in RELEASES if support[major]}
        stated = (possible & statement.releases for statement in statements)
        prevailing = max(sorted(next(filter(None, stated), possible)), key=support.__getitem__)
        evidence = [bounds for bounds in evidence if prevailing in allowed_by(bounds)]
    return [bound for bounds in evidence for bound in bounds]


def _nearest(allowed: frozenset[int], day: date) -> int:
    """The release that was current on that day, or else whose time lies nearest to it."""

    def distance(release: int) -> int:
        too_early = (FIRST_DAYS[release] - day).days
        too_late = (day - FIRST_DAYS.get(release + 1, date.max)).days + 1
        return max(too_early, too_late, 0)

    return min(sorted(allowed), key=distance)
