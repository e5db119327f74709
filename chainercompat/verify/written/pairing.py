"""Lists the results that a run wrote, and finds each one's counterpart on the other side."""

from __future__ import annotations

import functools
import hashlib
import os
import re
import tempfile
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration.project.discovery import HOUSEKEEPING
from chainercompat.verify.events import Recording
from chainercompat.verify.isolation.workspace import nearest
from chainercompat.verify.sides import Side
from chainercompat.verify.written.formats import Format, format_of

# Libraries keep their caches there, as fontconfig does.
_SYSTEM_FOLDERS = tuple(map(Path, ("/etc", "/usr", "/var/cache", "/var/lib", "/var/log")))


@dataclass(frozen=True)
class Written:
    path: Path  # Where the program wrote it.
    name: str  # The same from the project's folder, if it lies in or beside that.
    stored: Path

    @functools.cached_property
    def format(self) -> Format:
        return format_of(self.stored)

    @functools.cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        with self.stored.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
        return digest.hexdigest()

    @property
    def pattern(self) -> str:
        """Its name without a date, a number or a folder, which may change from run to run."""
        return re.sub(r"\d+", "", self.path.name)

    @property
    def is_temporary(self) -> bool:
        """Whether `tempfile` named it. Libraries leave such files behind."""
        folder = os.path.realpath(tempfile.gettempdir())
        return bool(re.match(rf"{re.escape(folder)}/(tmp|pymp-)", self.name))


def results_of(recording: Recording, side: Side) -> list[Written]:
    """Oldest first, and without caches, settings or copies of the side's source."""
    sources: defaultdict[str, list[Path]] = defaultdict(list)
    for path in side.code:
        sources[path.suffix].append(path.relative_to(side.folder))
    digests = functools.cache(
        lambda suffix: {hashlib.sha256(side.content(it)).hexdigest() for it in sources[suffix]}
    )
    results = []
    for path, stored in recording.written.items():
        if _is_a_result(path, side.folder):
            stored.chmod(0o600)
            written = Written(path, _name(path, side.folder), stored)
            if path.suffix not in sources or written.digest not in digests(path.suffix):
                results.append(written)
    return results


def _is_a_result(path: Path, project: Path) -> bool:
    parts = Path(os.path.relpath(path, project)).parts
    if HOUSEKEEPING.intersection(parts) or path.suffix in (".pyc", ".pyo"):
        return False
    is_hidden = any(part.startswith(".") for part in parts if part != "..")
    is_the_systems = nearest(path, (*_SYSTEM_FOLDERS, project.parent)) in _SYSTEM_FOLDERS
    return path.is_relative_to(project) or not (is_hidden or is_the_systems)


def _name(path: Path, project: Path) -> str:
    is_crowded = project.parent == Path(tempfile.gettempdir()).resolve()
    is_near = path.is_relative_to(project if is_crowded else project.parent)
    return os.path.relpath(path, project) if is_near else str(path)


def pairs(
    ours: list[Written], theirs: list[Written]
) -> Iterator[tuple[Written | None, Written | None]]:
    """By name; and what is left, whose names may hold a time or a loss, in the order of writing."""
    keys: list[Callable[[Written], Hashable]] = [
        lambda each: each.name,
        lambda each: each.path.name,
        lambda each: each.pattern,
        lambda each: (each.format, each.is_temporary),
    ]
    for key in keys:
        waiting: defaultdict[Hashable, deque[Written]] = defaultdict(deque)
        for each in theirs:
            waiting[key(each)].append(each)
        left = []
        for each in ours:
            if waiting[key(each)]:
                yield each, waiting[key(each)].popleft()
            else:
                left.append(each)
        unpaired = {each for queue in waiting.values() for each in queue}
        ours, theirs = left, [each for each in theirs if each in unpaired]
    yield from ((each, None) for each in ours)
    yield from ((None, each) for each in theirs)
