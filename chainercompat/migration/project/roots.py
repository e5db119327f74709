"""Finds the folder at which a project begins."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from chainercompat.migration.output.record import Record
from chainercompat.migration.project.imported_names import may_import, paths_imported_by

MARKERS = (".git", "pyproject.toml", "setup.py")


def find_root(path: Path) -> Path:
    """The root of the project that holds `path`, which is absolute and free of links."""
    start = path if path.is_dir() else path.parent
    for folder in (start, *start.parents):
        if any((folder / marker).exists() for marker in MARKERS) or Record(folder).covers(start):
            return folder
    # A lone module says little about where its project begins, but its importers do.
    while start != path and start != start.parent and _is_imported_from_parent(start):
        start = start.parent
    return start


def find_roots(paths: Iterable[Path]) -> list[Path]:
    """The projects that hold `paths`. One that lies inside another counts as part of it."""
    roots = {find_root(path) for path in paths}
    return sorted(root for root in roots if roots.isdisjoint(root.parents))


def _is_imported_from_parent(folder: Path) -> bool:
    if (folder / "__init__.py").exists() and (folder.parent / "__init__.py").exists():
        return True
    scripts = (path for path in folder.parent.glob("*.py") if may_import(path, {folder.name}))
    imported = (path for script in scripts for path in paths_imported_by(script))
    return any(path.partition(".")[0] == folder.name for path in imported)
