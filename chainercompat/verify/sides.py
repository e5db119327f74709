"""The two versions of a project that are compared."""

from __future__ import annotations

import functools
import glob
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration import sources
from chainercompat.migration.model import Detected
from chainercompat.migration.output.originals import find_originals
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.discovery import discover
from chainercompat.migration.project.era import LATEST, Era, prevailing
from chainercompat.migration.project.loading import load_project
from chainercompat.migration.project.roots import find_root
from chainercompat.migration.project.selection import is_excluded
from chainercompat.migration.project.settings import load_settings
from chainercompat.migration.sources.changes import RESERVED_NAMES
from chainercompat.verify.events import Site
from chainercompat.verify.isolation import Changes, Places


@dataclass
class Side:
    """A folder of the user's, and what is different in this side's view of it."""

    title: str
    folder: Path
    code: set[Path]  # Its source files.
    by_hand: bool = False  # Whether the user has files of this side's own, to point at.
    replaced: dict[Path, bytes | None] = field(default_factory=dict)  # None removes the file.
    # Where the lines that it runs stand in the user's file, if that holds other ones.
    lines: dict[Path, Sequence[int]] = field(default_factory=dict)
    links: dict[Path, Path] = field(default_factory=dict)

    def replace(self, path: Path, new_path: Path, data: bytes) -> None:
        old_name, new_name = (Path(os.path.relpath(each, self.folder)) for each in (path, new_path))
        self.replaced.update({old_name: None, new_name: data})
        if new_path.is_relative_to(self.folder):
            self.code.discard(path)
            self.code.add(new_path)

    def changes(self) -> Changes:
        files = {self.path_of(name): data for name, data in self.replaced.items()}
        # Bytecode is told from stale bytecode by a size and a time in whole seconds.
        compiled = [path.with_suffix(".pyc") for path in files]
        for path in files:
            compiled += path.parent.glob(f"__pycache__/{glob.escape(path.stem)}.*.pyc")
        return Changes({**dict.fromkeys(filter(Path.exists, compiled)), **files}, self.links)

    def path_of(self, name: Path | str) -> Path:
        return Path(os.path.normpath(self.folder / name))

    def content(self, name: Path | str) -> bytes:
        """A file as this side runs it, or nothing if there is none."""
        if Path(name) in self.replaced:
            return self.replaced[Path(name)] or b""
        path = self.folder / name
        return path.read_bytes() if path.is_file() and os.access(path, os.R_OK) else b""

    def source(self, name: str) -> str:
        return self.content(name).decode(errors="replace")

    def without_source(self, text: bytes) -> bytes:
        """A program may keep its own source with its results, and the two sides' differ."""
        for source in self._sources:
            text = text.replace(source, b"")
        return text

    @functools.cached_property
    def _sources(self) -> list[bytes]:
        contents = (self.content(path.relative_to(self.folder)).strip() for path in self.code)
        return sorted((each for each in contents if b"\n" in each), key=len, reverse=True)

    def line_at(self, site: Site) -> str:
        return "".join(self.source(site.file).split("\n")[site.line - 1 : site.line])


class Sides:
    def __init__(self, folder: Path, against: Path | None, flags: Mapping[str, int]) -> None:
        """`flags` has keys of `[tool.chainercompat]`."""
        options = load_settings(find_root(folder), flags).options
        self.project = project = load_project(folder, options)
        self.files = sorted(p for p in project.survey.files if p.is_relative_to(folder))
        self.errors: list[sources.SourceError] = []
        self.texts = [d.text for p, d in project.documents.items() if p.is_relative_to(folder)]
        self.originals = [
            original
            for original in find_originals(project.survey.stores)
            if original.path.is_relative_to(project.root)
        ]

        self.original = Side("the original", folder, set(self.files))
        self.was_migrated = self._restore_originals()
        self.candidate = Side("the migrated project", folder, set(self.files), self.was_migrated)
        self.is_port = against is not None
        #: `--against` names the folder itself, which no longer holds the unmigrated code.
        self.is_against_its_migration = against == folder and self.was_migrated
        if against == folder and not self.was_migrated:
            self.candidate.title = "the unmigrated copy"
        elif against:
            self.candidate = Side("the port", against, discover(against).files, by_hand=True)
            self.candidate.links = _links_to_neighbours(folder, against)
        elif not self.was_migrated:
            self._migrate()

    def places(self, shared: Sequence[Path]) -> Places:
        sides = self.original, self.candidate
        code = {side.path_of(name) for side in sides for name in (*side.code, *side.replaced)}
        folders = list(dict.fromkeys(side.folder for side in sides))
        return Places(folders, self.project.root, frozenset(code), shared)

    def era(self, command: Sequence[str]) -> Era:
        """That of the files which the command names, or else of most files."""
        folder, eras = self.original.folder, self.project.engine.eras
        named = {folder / word for word in command} | {
            folder / f"{word.replace('.', '/')}.py" for word in command
        }
        files = [path for path in self.files if path in eras]
        deciding = [eras[path] for path in files if path in named] or [eras[p] for p in files]
        era = prevailing(deciding, self.project.options)
        if Path(command[0]).name.startswith("python2"):
            return replace(era, python=Detected(2, f"the command is `{command[0]}`"))
        return era

    def original_python(self, command: Sequence[str]) -> str | None:
        """The version of Python that the original needs, unless the usual one will do."""
        era = self.era(command)
        if era.python.version == 2:
            return "2.7"
        if self._uses_reserved_names():
            return "3.6"
        # With a later Python it would get today's stack, like the other side.
        return "3.8" if era.chainer.version == LATEST else None

    def _uses_reserved_names(self) -> bool:
        kept = [(name, data) for name, data in self.original.replaced.items() if data]
        documents = [sources.load(self.original.path_of(name), data) for name, data in kept]
        documents += [self.project.documents[p] for p in self.files if p in self.project.documents]
        return any(each.rule == RESERVED_NAMES for doc in documents for each in doc.conversions)

    def _restore_originals(self) -> bool:
        """Also outside the folder, where the program may find a part of its code."""
        folder = self.original.folder
        migrated = {path for root in self.project.survey.stores for path in Record(root).migrated}
        kept = {path for original in self.originals for path in (original.path, original.current)}
        if lost := sorted(migrated.intersection(self.files) - kept):
            raise ToolError(
                f"{lost[0]} was migrated, and its original is not kept here; check out the "
                f"project as it was before, and run `verify THAT --against {folder}`"
            )
        in_force = [original for original in self.originals if not original.is_superseded]
        present = [original.current for original in in_force if original.current.exists()]
        for original in in_force if present else ():
            self.original.replace(original.current, original.path, original.copy.read_bytes())
        return any(path.is_relative_to(folder) for path in present)

    def _migrate(self) -> None:
        folder, project = self.original.folder, self.project
        excluded = load_settings(project.root, {}).exclude
        for path in self.files:
            if is_excluded(path, project.root, excluded):
                continue
            try:
                outcome = project.migrate(path)
            except sources.SourceError as error:
                self.errors.append(error)  # The program may well do without the file.
                continue
            new_path = outcome.renamed or path
            if new_path != path or outcome.data != project.documents[path].data:
                self.candidate.replace(path, new_path, outcome.data)
                self.candidate.lines[new_path.relative_to(folder)] = outcome.lines


def _links_to_neighbours(folder: Path, port: Path) -> dict[Path, Path]:
    """A port that is kept elsewhere still finds the data that lies beside the original."""
    if port.parent == folder.parent or port.is_relative_to(folder):
        return {}
    links = {port.with_name(path.name): path for path in folder.parent.iterdir() if path != folder}
    return {link: target for link, target in links.items() if not os.path.lexists(link)}
