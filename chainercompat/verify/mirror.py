"""Makes a throwaway copy of a project, in which large files are symbolic links."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from chainercompat.migration.project.discovery import HOUSEKEEPING, is_environment

LARGE = 4 * 2**20  # Bytes, of one file or of the smaller files in one folder.


class Mirror:
    """A survey of `source`, from which any number of copies can be made."""

    def __init__(self, source: Path) -> None:
        self.source = source
        self._folders: list[Path] = []
        self._linked: dict[Path, tuple[int, int]] = {}
        self._symlinks: list[Path] = []
        self._copied = self._survey(source)

    def copy_to(self, target: Path) -> None:
        def place(path: Path) -> Path:
            return target / path.relative_to(self.source)

        for folder in self._folders:
            place(folder).mkdir(parents=True, exist_ok=True)
        for path in self._copied:
            shutil.copyfile(path, place(path))
            place(path).chmod(path.stat().st_mode | 0o200)
        for path in self._linked:
            place(path).symlink_to(path)
        for path in self._symlinks:
            real = Path(os.path.realpath(path))
            place(path).symlink_to(place(real) if real.is_relative_to(self.source) else real)

    def overwritten(self) -> list[Path]:
        """The linked files that have changed since the survey."""
        return [
            path
            for path, stamp in self._linked.items()
            if not path.exists() or _stamp(path.stat()) != stamp
        ]

    def _survey(self, folder: Path) -> list[Path]:
        """The files under `folder` that are to be copied."""
        self._folders.append(folder)
        files = []
        for path in folder.iterdir():
            if path.name in HOUSEKEEPING or path.suffix == ".pyc":
                continue
            if path.is_symlink():
                self._symlinks.append(path)
            elif not os.access(path, os.R_OK):
                continue
            elif path.is_dir():
                files += [] if is_environment(path) else self._survey(path)
            elif path.is_file():
                files.append(path)
        data = {path: path.stat() for path in files if not _is_program(path)}
        small = sum(status.st_size for status in data.values() if status.st_size <= LARGE)
        for path, status in data.items():
            if status.st_size > LARGE or small > LARGE:
                self._linked[path] = _stamp(status)
        return [path for path in files if path not in self._linked]


def _is_program(path: Path) -> bool:
    """Python finds a script's modules beside its real file, so a script is never a link."""
    return path.suffix in (".py", ".sh") or (not path.suffix and os.access(path, os.X_OK))


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
