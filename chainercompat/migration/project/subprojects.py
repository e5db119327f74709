"""Splits a tree into the projects that are dated apart: each folder that names its Chainer."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from chainercompat.migration.project.discovery import HOUSEKEEPING, INSTALLED, is_environment
from chainercompat.migration.project.era import ANY_RELEASE
from chainercompat.migration.project.history import last_change
from chainercompat.migration.project.library_pins import LibraryPins
from chainercompat.migration.project.pins import Pin, manifest_rank, pins_in
from chainercompat.migration.project.readme import is_readme, mentions

# As far as `docker/python3/Dockerfile`. What lies deeper in a folder without code is data.
_DEPTH_WITHOUT_CODE = 2


@dataclass(frozen=True)
class Statement:
    """What a project says of its Chainer outside its code."""

    releases: frozenset[int]
    path: Path
    words: str  # What follows the file's name in a sentence: "asks for `chainer==4.5.0`".


@dataclass
class Subproject:
    folder: Path
    files: list[Path] = field(default_factory=list)
    #: Those of its folder, and of the folders without code in it. The nearest come first.
    manifests: list[Path] = field(default_factory=list)
    readmes: list[Path] = field(default_factory=list)
    inner: list[Path] = field(default_factory=list)  # The folders of the projects inside it.

    @functools.cached_property
    def pins(self) -> list[Pin]:
        return [pin for path in self.manifests for pin in pins_in(path)]

    @functools.cached_property
    def statements(self) -> list[Statement]:
        """The weightiest first."""
        found = [Statement(pin.majors, pin.path, f"asks for `{pin.text}`") for pin in self.pins]
        for readme in self.readmes:
            if named := mentions(readme, "Chainer"):
                releases = frozenset().union(*(each.majors for each in named))
                texts = " and ".join(list(dict.fromkeys(each.text for each in named))[:3])
                found.append(Statement(releases & ANY_RELEASE, readme, f"names {texts}"))
        return [statement for statement in found if statement.releases]

    @functools.cached_property
    def last_change(self) -> date | None:
        return last_change(self.folder, self.inner)

    def library_pins(self) -> dict[Path, LibraryPins]:
        """For each file. A list of libraries nearer to it counts before the project's."""
        own = dict.fromkeys([self.folder, *(path.parent for path in self.manifests)])
        pins = {self.folder: LibraryPins(list(own))}
        folders = {folder for path in self.files for folder in path.parents}
        for folder in sorted(each for each in folders if self.folder in each.parents):
            pins[folder] = LibraryPins([folder], pins[folder.parent])
        return {path: pins.get(path.parent, pins[self.folder]) for path in self.files}


def find_subprojects(root: Path, files: Collection[Path]) -> list[Subproject]:
    """The root's comes first. Each of `files` belongs to the nearest one above it."""
    with_code = {
        folder for parent in {path.parent for path in files} for folder in (parent, *parent.parents)
    }
    owners = {root: _read(root, with_code)}
    found = [owners[root]]
    for folder in sorted(each for each in with_code if root in each.parents):
        candidate, outer = _read(folder, with_code), owners[folder.parent]
        owners[folder] = candidate if candidate.statements else outer
        if candidate.statements:
            found.append(candidate)
            outer.inner.append(folder)
    for path in files:
        owners.get(path.parent, owners[root]).files.append(path)
    return found


def _read(folder: Path, with_code: Collection[Path]) -> Subproject:
    paths = list(_descriptions(folder, with_code, _DEPTH_WITHOUT_CODE))
    manifests = [path for path in paths if not is_readme(path.name)]
    return Subproject(
        folder,
        manifests=sorted(
            manifests,
            key=lambda it: (len(it.parts), manifest_rank(it.parent, it.name), len(it.name), it),
        ),
        readmes=sorted(set(paths) - set(manifests), key=lambda it: (len(it.parts), it)),
    )


def _descriptions(folder: Path, with_code: Collection[Path], depth: int) -> Iterator[Path]:
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing]
    except OSError:
        return
    for name, is_folder in entries:
        if not is_folder:
            if is_readme(name) or manifest_rank(folder, name):
                yield folder / name
        elif depth and not _is_foreign(folder / name) and folder / name not in with_code:
            yield from _descriptions(folder / name, with_code, depth - 1)


def _is_foreign(folder: Path) -> bool:
    """Hidden folders hold the files of CI services, which date nothing."""
    return (
        folder.name.startswith(".")
        or folder.name in HOUSEKEEPING | INSTALLED | {"build", "dist"}
        or is_environment(folder)
        # Code that is left out, such as a copy of Chainer, has its own files with it.
        or os.path.exists(folder / "setup.py")
    )
