"""Runs a program at the project's own path, in a mount namespace where writes go to a layer."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from chainercompat.verify.isolation.launcher import AS_IT_IS, EMPTY, OVERLAY, READ_ONLY, STORED
from chainercompat.verify.isolation.mount_table import plan_mounts
from chainercompat.verify.isolation.workspace import (
    FILE_SYSTEM_ROOT,
    Changes,
    Places,
    Workspace,
    entries_of,
    nearest,
)

# The overlay covers everything, so a look at the project need not be complete.
MOST_SURVEYED, MOST_IN_A_FOLDER = 20_000, 1_000
# Of the files that an overlay cannot copy on demand, this many bytes are copied beforehand.
MOST_COPIED = 256 * 2**20
LARGEST_LOOSE_FILE = 16 * 2**20


class Unavailable(Exception):
    """The system refuses the namespace, or an overlay that the project needs."""


class Overlays:
    def __init__(self, places: Places, scratch: Path, privileged: bool) -> None:
        self.scratch = scratch
        self._privileged = privileged
        self._shared = places.shared
        entries = list(islice(_survey(places.projects), MOST_SURVEYED))
        targets = {Path(os.path.realpath(entry)) for entry in entries if entry.is_symlink()}
        folders = {each if each.is_dir() else each.parent for each in targets if _is_data(each)}
        folders |= {project.parent for project in places.projects}
        self._guarded = {folder for folder in folders if not nearest(folder, places.shared)}
        self._guarded |= {*places.projects, *(file.parent for file in places.code)}
        self._kinds = plan_mounts(self._guarded, places.shared, privileged)
        self._foreign = [] if privileged else self._writable_but_foreign(entries)

    @classmethod
    def tried(cls, places: Places, scratch: Path) -> Overlays:
        """Overlays that have been seen to work."""
        for privileged in (True, False) if os.geteuid() == 0 else (False,):
            if not privileged:  # Such an overlay notes a replaced folder in a user attribute.
                os.setxattr(scratch, "user.chainercompat", b"")
            overlays = cls(places, scratch, privileged)
            workspace = overlays.workspace(scratch / f"trial-{privileged}", Changes(), ())
            command = workspace.launching((), places.projects[0])
            if not subprocess.run(command, capture_output=True).returncode:
                return overlays
        raise Unavailable(workspace.launch_error())

    def workspace(self, folder: Path, changes: Changes, ours: Sequence[Path]) -> Workspace:
        kinds = dict(self._kinds)
        layered = [path for path, kind in kinds.items() if kind in (OVERLAY, STORED)]
        layers = {path: folder / str(number) for number, path in enumerate(layered)}
        workspace = Workspace(folder, FILE_SYSTEM_ROOT, layers)
        (folder / "view").mkdir(parents=True)
        for path in (*layers, *filter(self._is_layered, self._guarded)):
            with suppress(PermissionError):  # A mount of another user's.
                workspace.make_folder(path)
        for path in layers:
            if kinds[path] == STORED:
                kinds.update(_rebuild(path, layers[path], kinds))
        for path in self._foreign:
            workspace.make_folder(path if path.is_dir() else path.parent)
            if path.is_file():
                shutil.copy2(path, workspace.stored_at(path))
        links = {path: to for path, to in changes.links.items() if self._is_layered(path)}
        workspace.apply(Changes(changes.files, links))
        # Each run sees its own part of the scratch folder alone.
        kinds.update({self.scratch: EMPTY, **dict.fromkeys(ours, AS_IT_IS)})
        needed = {nearest(path, kinds) for path in (*self._guarded, *self._shared, *ours)}
        needed |= {FILE_SYSTEM_ROOT, self.scratch}
        mounts = [
            (kind, path, layers.get(path, "") if kind != AS_IT_IS else "", path in needed)
            for path, kind in sorted(kinds.items())
        ]
        removed = [path for path, data in changes.files.items() if data is None]
        view = folder / "view"
        workspace.seal(mounts=mounts, view=view, privileged=self._privileged, removed=removed)
        return workspace

    def _is_layered(self, path: Path) -> bool:
        return self._kinds[nearest(path, self._kinds) or FILE_SYSTEM_ROOT] in (OVERLAY, STORED)

    def _writable_but_foreign(self, entries: list[os.DirEntry[str]]) -> list[Path]:
        """Without privilege, an overlay cannot copy what has another owner or another group."""
        found, room = [], MOST_COPIED
        for entry in entries:
            with suppress(OSError):
                status = entry.stat(follow_symlinks=False)
                is_own = (status.st_uid, status.st_gid) == (os.geteuid(), os.getegid())
                if is_own or entry.is_symlink() or status.st_size > room:
                    continue
                path = Path(entry)
                is_ours = path.is_relative_to(self.scratch)
                if os.access(path, os.R_OK | os.W_OK) and self._is_layered(path) and not is_ours:
                    found.append(path)
                    room -= status.st_size
        return found


def _is_data(path: Path) -> bool:
    return os.path.isdir(path) or os.path.isfile(path)


def _survey(projects: Sequence[Path]) -> Iterator[os.DirEntry[str]]:
    """What the projects hold, through links too, and then what lies beside them. Nearest first."""
    seen: set[str] = set()
    for tops in (projects, [project.parent for project in projects]):
        waiting = deque(map(str, tops))
        while waiting:
            if (folder := os.path.realpath(waiting.popleft())) in seen:
                continue
            seen.add(folder)
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in islice(entries, MOST_IN_A_FOLDER):
                    yield entry
                    # Links beside the project may lead anywhere, and are not its own.
                    if entry.is_dir(follow_symlinks=tops is projects) and entry.name != ".git":
                        waiting.append(entry.path)


def _rebuild(folder: Path, stored: Path, kinds: dict[Path, str]) -> dict[Path, str]:
    """Fills the stand-in for a folder that can have no overlay. Returns the mounts of its files."""
    mounts = {}
    for entry in entries_of(folder):
        path, place = Path(entry), stored / entry.name
        if entry.is_symlink():
            place.symlink_to(os.readlink(path))
        elif entry.is_dir():
            place.mkdir(exist_ok=True)
        elif path not in kinds and _is_worth_copying(entry):
            shutil.copy2(path, place)
        else:
            place.touch()
            mounts[path] = kinds.get(path, READ_ONLY)
    return mounts


def _is_worth_copying(entry: os.DirEntry[str]) -> bool:
    is_writable = entry.is_file() and os.access(entry, os.R_OK | os.W_OK)
    return is_writable and entry.stat().st_size <= LARGEST_LOOSE_FILE
