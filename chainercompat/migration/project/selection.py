"""The paths that the user asked for, and how to spell a file the way they did."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path


class Selection:
    def __init__(self, arguments: Iterable[str]) -> None:
        self._spellings = {Path(os.path.realpath(argument)): argument for argument in arguments}
        self.paths = list(self._spellings)
        self._holders: dict[Path, Path | None] = {path: path for path in self.paths}

    def __contains__(self, path: Path) -> bool:
        return self._holder(path) is not None

    def spell(self, path: Path) -> str:
        holder = self._holder(path)
        if holder is None:
            return os.path.relpath(path)
        spelling = self._spellings[holder]
        return spelling if path == holder else str(Path(spelling, path.relative_to(holder)))

    def _holder(self, path: Path) -> Path | None:
        if path not in self._holders:
            is_top = path.parent == path
            self._holders[path] = None if is_top else self._holder(path.parent)
        return self._holders[path]


def is_excluded(path: Path, root: Path, globs: Sequence[str]) -> bool:
    """Whether a glob matches `path` or a folder between it and `root`."""
    if not globs:
        return False
    places = (path, *path.parents)[: len(path.parts) - len(root.parts)]
    return any(_matches(place, root, glob.rstrip("/")) for place in places for glob in globs)


def _matches(place: Path, root: Path, glob: str) -> bool:
    if "/" not in glob:
        return fnmatchcase(place.name, glob)
    if os.path.isabs(glob):
        return fnmatchcase(place.as_posix(), Path(os.path.realpath(glob)).as_posix())
    spellings = (Path(os.path.relpath(place, base)).as_posix() for base in (root, Path.cwd()))
    return any(fnmatchcase(name, glob) or fnmatchcase(f"./{name}", glob) for name in spellings)
