"""Works out what becomes of each file that the user asked for, without writing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration.model import Finding
from chainercompat.migration.project import Project
from chainercompat.migration.results import FileResult, Results
from chainercompat.migration.settings import Settings
from chainercompat.migration.sources import SourceError
from chainercompat.migration.store.journal import Edit
from chainercompat.migration.tree.selection import Selection, is_excluded


@dataclass(frozen=True)
class Scope:
    """The part of one project that may be changed."""

    root: Path
    selection: Selection
    settings: Settings

    @property
    def named(self) -> list[Path]:
        return [path for path in self.selection.paths if path.is_relative_to(self.root)]

    def __contains__(self, path: Path) -> bool:
        return path in self.selection and path.is_relative_to(self.root) and not self.excludes(path)

    def excludes(self, path: Path) -> bool:
        return is_excluded(path, self.root, self.settings.exclude)


def plan_project(project: Project, scope: Scope, paths: Iterable[Path], results: Results) -> None:
    for path, cause in sorted(project.survey.unreadable.items()):
        if path in scope:
            results.files.append(FileResult(path, scope.selection.spell(path), error=cause))
    for path in paths:
        results.files.append(FileResult(path, scope.selection.spell(path)))
        _plan_file(project, results.files[-1], results.notes)
    for path, reason in sorted(_skipped(project, scope)):
        results.skipped[scope.selection.spell(path)] = reason
    if project.documents and not project.engine.uses_chainer:
        results.notes.add(
            "No file imports Chainer, so none is migrated. `--from 1` overrides that."
        )


def _plan_file(project: Project, file: FileResult, notes: set[str]) -> None:
    try:
        outcome = project.migrate(file.path)
    except SourceError as error:
        file.fail(error.cause, error.line)
        return
    except Exception as error:  # One file that trips a rule must not stop the others.
        file.fail(f"left alone because of a bug in chainercompat: {error!r}")
        return
    notes.update(outcome.notes)
    file.findings = tuple(sorted(outcome.findings, key=_reading_order))
    if project.engine.uses_chainer:
        file.origin = project.engine.origins[file.path]
    before = project.documents[file.path].data
    if outcome.renamed and os.path.lexists(outcome.renamed):
        file.fail(f"must be renamed to {outcome.renamed.name}, which already exists")
    elif outcome.renamed or outcome.data != before:
        file.changed, file.lines = True, outcome.lines
        file.edit = Edit(file.path, before, outcome.data, (outcome.renamed or file.path).name)


def _reading_order(finding: Finding) -> tuple[int, int, int]:
    return finding.location.cell or 0, finding.location.line, finding.location.column


def _skipped(project: Project, scope: Scope) -> Iterator[tuple[Path, str]]:
    for path, reason in project.survey.skipped.items():
        # A link to something that is migrated anyway loses nothing.
        target = Path(os.path.realpath(path))
        if path in scope and not (target in project.survey.files and target in scope):
            yield path, reason
    for path in project.survey.files:
        if path in scope.selection and scope.excludes(path):
            yield path, "excluded"
