"""One run's private view of the user's files, and what the run wrote there."""

from __future__ import annotations

import json
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from chainercompat.verify.isolation import launcher

FILE_SYSTEM_ROOT = Path("/")


@dataclass(frozen=True)
class Places:
    """The user's folders that a program is expected to work in."""

    projects: Sequence[Path]  # The folder of each side.
    root: Path  # Where the first one's repository begins.
    code: frozenset[Path]  # The source files, which are never shared.
    shared: Sequence[Path] = ()


@dataclass(frozen=True)
class Changes:
    """How a side's view differs from the user's files. Every path is absolute."""

    files: Mapping[Path, bytes | None] = field(default_factory=dict)  # None removes the file.
    links: Mapping[Path, Path] = field(default_factory=dict)


class Isolation(Protocol):
    scratch: Path

    def workspace(self, folder: Path, changes: Changes, ours: Sequence[Path]) -> Workspace:
        """A fresh view, stored in `folder`. The run can write to `ours` for real."""


class Workspace:
    def __init__(self, folder: Path, root: Path, layers: Mapping[Path, Path]) -> None:
        """`layers` says where the files under each of the user's folders are stored.

        The program finds the user's paths under `root`.
        """
        self.root = root
        self.variables: dict[str, str] = {}
        self._folder = folder
        self._layers = layers
        self._plan: dict[str, Any] = {}
        self._stamps: dict[Path, tuple[int, int]] = {}

    def seen_at(self, path: Path) -> Path:
        return self.root / path.relative_to(FILE_SYSTEM_ROOT)

    def stored_at(self, path: Path) -> Path:
        layer = nearest(path, self._layers)
        assert layer, f"{path} lies in no layer"
        return self._layers[layer] / path.relative_to(layer)

    def make_folder(self, folder: Path) -> None:
        """Gives `folder` a stored counterpart, which the run may write in."""
        stored = self.stored_at(folder)
        if stored.is_symlink():
            raise AssertionError(f"{stored} leads to the user's files")
        if folder not in self._layers:
            self.make_folder(folder.parent)
        if not stored.is_dir():
            stored.mkdir(parents=True)
            if folder.is_dir():
                stored.chmod(folder.stat().st_mode | stat.S_IRWXU)

    def apply(self, changes: Changes) -> None:
        for path, target in changes.links.items():
            self.make_folder(path.parent)
            if not os.path.lexists(stored := self.stored_at(path)):
                stored.symlink_to(self.seen_at(target))
        for path, data in changes.files.items():
            self.make_folder(path.parent)
            stored = self.stored_at(path)
            stored.unlink(missing_ok=True)
            if data is not None:
                stored.write_bytes(data)
                if path.exists():
                    stored.chmod(path.stat().st_mode | stat.S_IWUSR)

    def seal(self, **plan: object) -> None:
        """From here on, a change is the run's doing. `plan` is for the launcher."""
        self._plan = plan
        self._stamps = {path: stamp for path, _, stamp in self._stored_files()}

    def launching(self, command: Sequence[str], cwd: Path) -> list[str]:
        """The command line that runs `command` in this view."""
        plan = self._folder / "plan.json"
        plan.write_text(json.dumps({**self._plan, "cwd": self.seen_at(cwd)}, default=str))
        return [sys.executable, "-I", "-S", launcher.__file__, str(plan), *command]

    def launch_error(self) -> str:
        report = self._folder / launcher.ERROR_FILE
        return os.fsdecode(report.read_bytes()) if report.exists() else ""

    def close(self, keep_in: Path) -> dict[Path, Path]:
        """Moves the files that the run wrote to `keep_in`, oldest first, and drops the rest."""
        changed = [
            (stamp, path, stored)
            for path, stored, stamp in self._stored_files()
            if stamp != self._stamps.get(path)
        ]
        keep_in.mkdir()
        written = {
            path: stored.rename(keep_in / str(number))
            for number, (_, path, stored) in enumerate(sorted(changed))
        }
        shutil.rmtree(self._folder, ignore_errors=True)
        return written

    def _stored_files(self) -> Iterator[tuple[Path, Path, tuple[int, int]]]:
        waiting = [pair for pair in self._layers.items() if pair[1].is_dir()]
        while waiting:
            folder, stored = waiting.pop()
            if not os.access(stored, os.R_OK | os.W_OK | os.X_OK):  # The program has locked it.
                stored.chmod(stat.S_IRWXU)
            for entry in list(os.scandir(stored)):
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((folder / entry.name, Path(entry)))
                elif entry.is_file(follow_symlinks=False):
                    status = entry.stat()
                    yield folder / entry.name, Path(entry), (status.st_mtime_ns, status.st_size)


def nearest(path: Path, folders: Iterable[Path]) -> Path | None:
    """The innermost of `folders` that is `path` or holds it."""
    among = set(folders)
    return next((folder for folder in (path, *path.parents) if folder in among), None)


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    """A folder that cannot be listed has none, for the program as for us."""
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
