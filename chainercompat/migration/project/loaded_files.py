"""Finds the files that a project loads by their paths, which the survey may have passed over."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from chainercompat.migration.project.discovery import HOUSEKEEPING, INSTALLED


def files_at(shape: str, loader: Path, root: Path) -> list[Path]:
    """The project's files that a path may mean. One that starts with an unknown part means none.

    A program may be started in its own folder, or in any above it.
    """
    if shape.startswith("*"):
        return []
    folders = [folder for folder in loader.parents if folder.is_relative_to(root)]
    found = {
        Path(os.path.realpath(match))
        for folder in folders
        for match in glob.glob(os.path.join(glob.escape(str(folder)), shape))
    }
    return sorted(path for path in found if _is_the_projects(path, root))


def _is_the_projects(path: Path, root: Path) -> bool:
    if not path.is_relative_to(root) or not path.is_file():
        return False
    return (HOUSEKEEPING | INSTALLED).isdisjoint(path.relative_to(root).parts)
