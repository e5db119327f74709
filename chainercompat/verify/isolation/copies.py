"""Runs a program in a copy of the project, of what its links point at and of what is beside it."""

from __future__ import annotations

import os
import shlex
import shutil
import stat
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chainercompat.cache_folder import cache_folder
from chainercompat.errors import ToolError
from chainercompat.migration.project.discovery import is_environment
from chainercompat.verify.isolation.workspace import (
    FILE_SYSTEM_ROOT,
    Changes,
    Places,
    Workspace,
    entries_of,
    nearest,
)

MOST_BYTES, MOST_FILES = 10**9, 20_000
# What lies beside a project such as /app is mostly the system itself.
_SYSTEM = {
    Path(f"/{name}")
    for name in (
        *("bin", "boot", "dev", "etc", "lib", "lib32", "lib64", "proc", "run", "sbin", "sys"),
        *("usr", "var"),
    )
}


@dataclass
class _Part:
    """A file or folder that is copied or shared as a whole."""

    top: Path
    paths: list[Path] = field(default_factory=list)
    size: int = 0

    @property
    def load(self) -> float:
        """Its share of what may be copied."""
        return max(self.size / MOST_BYTES, len(self.paths) / MOST_FILES)


class Copies:
    def __init__(self, places: Places, scratch: Path) -> None:
        """Raises `ToolError` if there is too much to copy."""
        self.scratch = scratch
        self._places = places
        self._kept_apart = {*places.projects, *places.code}
        self._kept_apart |= {above for path in self._kept_apart for above in path.parents}
        self._linked: set[Path] = set()
        self._parts: dict[Path, _Part] = {}
        self._seen: set[Path] = set()
        tops = {places.root, *(project.parent for project in places.projects)}
        self._waiting = deque(part for top in sorted(tops) for part in self._split(top))
        while self._waiting:
            self._measure(self._waiting.popleft())
        self._refuse_if_too_large()

    def workspace(self, folder: Path, changes: Changes, ours: Sequence[Path]) -> Workspace:
        root, temporary = folder / "root", folder / "tmp"
        workspace = Workspace(folder, root, {FILE_SYSTEM_ROOT: root})
        temporary.mkdir(parents=True)
        workspace.variables["TMPDIR"] = str(temporary)
        copied = sorted(path for part in self._parts.values() for path in part.paths)
        folders = {above for path in (*copied, *self._places.projects) for above in path.parents}
        folders |= {*self._places.projects}
        for path in sorted(folders):
            workspace.make_folder(path)
        for path in copied:
            _copy(path, workspace)
        # The rest can be read by a relative path, as it can by its full one.
        outer = (each for each in folders if not nearest(each, self._places.projects))
        rest = {Path(entry) for each in outer for entry in entries_of(each)} - {self.scratch}
        for path in (rest | self._linked) - folders:
            if path.parent in folders and not os.path.lexists(workspace.stored_at(path)):
                workspace.stored_at(path).symlink_to(path)
        workspace.apply(changes)
        workspace.seal(writable=[folder, *ours, *self._writable()], removed=[])
        return workspace

    def _writable(self) -> Iterator[Path]:
        yield from (Path("/dev"), Path("/proc"), *self._linked)
        downloads = os.environ.get("CHAINER_DATASET_ROOT") or Path.home() / ".chainer"
        for folder in (Path(downloads).resolve(), Path(tempfile.gettempdir()).resolve()):
            if not any(path.is_relative_to(folder) for path in self._seen):
                yield folder

    def _split(self, path: Path) -> Iterator[Path]:
        """The parts of `path`. A folder with code in it cannot be shared whole."""
        if path in self._kept_apart and path.is_dir():
            for entry in entries_of(path):
                yield from self._split(Path(entry))
        else:
            yield path

    def _is_shared(self, path: Path) -> bool:
        """To share the folder above a project does not share the project."""
        places = self._places
        is_inside = nearest(path, (*places.shared, *places.projects)) in places.shared
        return is_inside and path not in self._kept_apart

    def _measure(self, top: Path) -> None:
        part = self._parts.setdefault(top, _Part(top))
        waiting = [top]
        while waiting and part.load <= 1:
            path = waiting.pop()
            if path in self._seen or path in _SYSTEM or path in (self.scratch, cache_folder()):
                continue
            self._seen.add(path)
            if path.is_symlink():
                part.paths.append(path)
                self._follow(path)
            elif self._is_shared(path):
                self._linked.add(path)
                part.paths.append(path.parent)
            elif not os.access(path, os.R_OK) or path.name == "__pycache__":
                continue
            elif path.is_file():
                part.paths.append(path)
                part.size += path.stat().st_size
            elif path.is_dir() and not is_environment(path):
                part.paths.append(path)
                waiting += map(Path, entries_of(path))

    def _follow(self, link: Path) -> None:
        target = Path(os.path.realpath(link))
        is_data = target.is_dir() or target.is_file()
        if is_data and link.parent != FILE_SYSTEM_ROOT and target != FILE_SYSTEM_ROOT:
            self._waiting += self._split(target)

    def _refuse_if_too_large(self) -> None:
        parts = sorted(self._parts.values(), key=lambda part: part.load)
        size, count = sum(part.size for part in parts), sum(len(part.paths) for part in parts)
        large = []
        while size > MOST_BYTES or count > MOST_FILES:
            part = parts.pop()
            size, count = size - part.size, count - len(part.paths)
            large.append(part.top)
        if len(large) > 3:
            beside = (project.parent for project in self._places.projects)
            outside = {each for each in beside if any(path.parent == each for path in large)}
            large = [*sorted(outside), *(path for path in large if path.parent not in outside)]
        if large:
            flags = " ".join(f"--share {shlex.quote(str(path))}" for path in large)
            raise ToolError(
                f"{large[0]} is too large to copy. Without an overlay, each run works in a copy, "
                f"of at most {MOST_BYTES / 10**9:g} GB and {MOST_FILES:,} files. With `{flags}` "
                "both sides use the real files there, and can change them"
            )


def _copy(path: Path, workspace: Workspace) -> None:
    stored = workspace.stored_at(path)
    if path.is_symlink():
        stored.symlink_to(workspace.seen_at(Path(os.path.realpath(path))))
    elif path.is_dir():
        workspace.make_folder(path)
    elif path.is_file():  # It may have gone since it was measured.
        shutil.copy2(path, stored)
        stored.chmod(path.stat().st_mode | stat.S_IWUSR)
