"""The two versions of a project that are compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration import sources
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.loading import kept_originals, load_project
from chainercompat.migration.project.selection import is_excluded
from chainercompat.migration.project.settings import load_settings
from chainercompat.migration.sources.changes import RESERVED_NAMES
from chainercompat.verify.events import Site
from chainercompat.verify.mirror import Mirror

_SIBLING = re.compile(r"""(?<![\w./])\.\.(?:/|["'], *["'])(\w[\w.-]*)""")


@dataclass
class Side:
    """A folder of the user's, and what is to be different in the copies of it."""

    title: str
    mirror: Mirror
    siblings: list[Mirror]  # Folders that the program reaches by `../name`.
    by_hand: bool = False  # Whether the user has files of this side's own, to point at.
    replaced: dict[Path, bytes | None] = field(default_factory=dict)  # None removes the file.
    # Where the copy's lines stand in the user's file, if that is not what the copy holds.
    lines: dict[Path, Sequence[int]] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.mirror.source

    def copy_to(self, parent: Path) -> Path:
        for mirror in (self.mirror, *self.siblings):
            mirror.copy_to(parent / mirror.source.name)
        tree = parent / self.folder.name
        for name, data in self.replaced.items():
            path = tree / name
            mode = path.stat().st_mode if path.exists() else 0o644
            path.unlink(missing_ok=True)  # It may be a link to the user's file.
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                path.chmod(mode)
        return tree

    def source(self, name: str) -> str:
        """A file as this side runs it, or "" if there is none."""
        path = self.folder / name
        data = self.replaced.get(Path(name)) or (path.read_bytes() if path.is_file() else b"")
        return data.decode(errors="replace")

    def line_at(self, site: Site) -> str:
        return "".join(self.source(site.file).split("\n")[site.line - 1 : site.line])


class Sides:
    def __init__(self, folder: Path, against: Path | None, command: Sequence[str]) -> None:
        self.project = project = load_project(folder)
        self.files = sorted(p for p in project.survey.files if p.is_relative_to(folder))
        self.errors: list[sources.SourceError] = []
        self.texts = [d.text for p, d in project.documents.items() if p.is_relative_to(folder)]
        names = {name for text in (*self.texts, *command) for name in _SIBLING.findall(text)}
        siblings = [
            Mirror(folder.parent / n) for n in names - {folder.name} if _is_beside(folder, n)
        ]

        mirror = Mirror(folder)
        self.original = Side("the original", mirror, siblings)
        self.was_migrated = self._restore_originals()
        self.candidate = Side("the migrated project", mirror, siblings, self.was_migrated)
        if not self.was_migrated:
            self._migrate()
        if against == folder and not self.was_migrated:
            self.candidate = Side("the unmigrated copy", mirror, siblings)
        elif against:
            others = [each for each in siblings if each.source.name != against.name]
            self.candidate = Side("the port", Mirror(against), others, by_hand=True)

    def original_python(self, command: Sequence[str]) -> str | None:
        """The version of Python that the original needs, unless the usual one will do."""
        folder, origins = self.original.folder, self.project.engine.origins
        named = {folder / word for word in command} | {
            folder / f"{word.replace('.', '/')}.py" for word in command
        }
        files = [path for path in self.files if path in origins]
        deciding = [path for path in files if path in named] or files
        votes = Counter(origins[path].python.version for path in deciding)
        if votes[2] > votes[3] or Path(command[0]).name.startswith("python2"):
            return "2.7"
        return "3.6" if self._uses_reserved_names() else None

    def _uses_reserved_names(self) -> bool:
        folder = self.original.folder
        kept = [(name, data) for name, data in self.original.replaced.items() if data]
        documents = [sources.load(folder / name, data) for name, data in kept]
        documents += [self.project.documents[p] for p in self.files if p in self.project.documents]
        return any(each.rule == RESERVED_NAMES for doc in documents for each in doc.conversions)

    def _restore_originals(self) -> bool:
        folder = self.original.folder
        originals = kept_originals(folder)
        for original in originals:
            self.original.replaced[original.current.relative_to(folder)] = None
            self.original.replaced[original.path.relative_to(folder)] = original.copy.read_bytes()
        migrated = {path for root in self.project.survey.stores for path in Record(root).migrated}
        kept = {path for original in originals for path in (original.path, original.current)}
        if lost := sorted(migrated.intersection(self.files) - kept):
            raise ToolError(
                f"{lost[0]} was migrated, and its original is not kept here; check out the "
                f"project as it was before, and run `verify THAT --against {folder}`"
            )
        return bool(originals)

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
            name = path.relative_to(folder)
            new_name = (outcome.renamed or path).relative_to(folder)
            self.candidate.replaced.update({name: None, new_name: outcome.data})
            self.candidate.lines[new_name] = outcome.lines


def _is_beside(folder: Path, name: str) -> bool:
    return (folder.parent / name).is_dir()
