"""Finds the folder at which a project begins."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chainercompat.migration.output.record import Record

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
    name = re.escape(folder.name).encode(errors="replace")
    statement = re.compile(rb"^\s*(from|import)\s+" + name + rb"\b", re.MULTILINE)
    for script in folder.parent.glob("*.py"):
        with suppress(OSError):
            if script.is_file() and statement.search(script.read_bytes()):
                return True
    return False
