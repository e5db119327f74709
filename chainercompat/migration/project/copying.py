"""Copies paths into another folder, so that the copy runs and never writes to the source."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration.project.discovery import HOUSEKEEPING, is_environment
from chainercompat.migration.project.selection import Selection

UNFINISHED = ".chainercompat-unfinished"


class Copy:
    """One folder becomes `out` itself. Several paths keep their places under a common parent."""

    def __init__(self, selection: Selection, out: Path) -> None:
        self.out = Path(os.path.realpath(out))
        self._selection = selection
        folders = [path if path.is_dir() else path.parent for path in selection.paths]
        self._base = Path(os.path.commonpath(folders))
        vacant = not self.out.exists() or (self.out.is_dir() and not any(self.out.iterdir()))
        if not (vacant or (self.out / UNFINISHED).exists()):
            raise ToolError(f"{out} already exists and is not empty: remove it, or name another")

    def place_of(self, path: Path) -> Path:
        return self.out / path.relative_to(self._base)

    @contextmanager
    def making(self) -> Iterator[None]:
        """Copies the files. Until the block ends, a later run may write over them."""
        self.out.mkdir(parents=True, exist_ok=True)
        (self.out / UNFINISHED).touch()
        for path in self._selection.paths:
            self.place_of(path if path.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
            self._copy(path)
        yield
        (self.out / UNFINISHED).unlink()

    def _copy(self, path: Path) -> None:
        place = self.place_of(path)
        if path.is_symlink():
            target = Path(os.path.realpath(path))
            if target in self._selection:
                target = Path(os.path.relpath(self.place_of(target), place.parent))
            place.unlink(missing_ok=True)
            place.symlink_to(target)
        elif path.is_dir():
            place.mkdir(exist_ok=True)
            for child in path.iterdir():
                if not (child == self.out or child.name in HOUSEKEEPING or is_environment(child)):
                    self._copy(child)
        elif path.is_file():
            place.unlink(missing_ok=True)
            shutil.copy2(path, place)
