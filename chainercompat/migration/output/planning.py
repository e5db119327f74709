"""Works out what becomes of each file that the user asked for, without writing."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration.engine.deep_stack import with_deep_stack
from chainercompat.migration.engine.project_rules import check_project, check_text_file
from chainercompat.migration.output.journal import FileChange
from chainercompat.migration.output.results import FileResult, RunResult
from chainercompat.migration.project.loading import Project
from chainercompat.migration.project.selection import Selection, is_excluded
from chainercompat.migration.project.settings import Settings
from chainercompat.migration.sources import SourceError

# A thread for each file is slow, and one for all would take the progress bar with it.
_NEEDS_CHAINERCOMPAT = (
    "The project now needs chainercompat wherever it runs, for its shims and for the repairs to "
    "Chainer. `chainercompat install --project DIR` installs the rest."
)
_FILES_A_THREAD = 25


@dataclass(frozen=True)
class SelectedPart:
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


def plan_project(
    project: Project, scope: SelectedPart, paths: Iterable[Path], results: RunResult
) -> None:
    for path, cause in sorted(project.survey.unreadable.items()):
        if path in scope:
            results.files.append(FileResult(path, scope.selection.spell(path), error=cause))
    files = (FileResult(path, scope.selection.spell(path)) for path in paths)
    while batch := list(itertools.islice(files, _FILES_A_THREAD)):
        with_deep_stack(functools.partial(_plan_files, project, batch, results.notes))
        results.files += batch
    for path, reason in sorted(_skipped(project, scope)):
        results.skipped[scope.selection.spell(path)] = reason
    if project.engine.uses_chainer:
        _add_project_findings(project, scope, results)
        if results.changed and not scope.settings.options.plain:
            results.notes.add(_NEEDS_CHAINERCOMPAT)
    if project.documents and not project.engine.uses_chainer:
        results.notes.add(
            "No file imports Chainer, so none is migrated. `--from 1` overrides that."
        )


def _plan_files(project: Project, files: list[FileResult], notes: set[str]) -> None:
    for file in files:
        _plan_file(project, file, notes)


def _plan_file(project: Project, file: FileResult, notes: set[str]) -> None:
    try:
        outcome = project.migrate(file.path)
    except SourceError as error:
        file.fail(error.cause, error.line)
        return
    notes.update(outcome.notes)
    file.findings = outcome.findings
    if project.engine.uses_chainer:
        file.era = project.engine.eras[file.path]
    before = project.documents[file.path].data
    if outcome.renamed and os.path.lexists(outcome.renamed):
        file.fail(f"must be renamed to {outcome.renamed.name}, which already exists")
    elif outcome.renamed or outcome.data != before:
        file.changed, file.lines = True, outcome.lines
        new_name = os.path.relpath(outcome.renamed or file.path, file.path.parent)
        file.edit = FileChange(file.path, before, outcome.data, new_name)


def _add_project_findings(project: Project, scope: SelectedPart, results: RunResult) -> None:
    # Whoever migrates a folder should hear of a pin above it; a hook on one file should not.
    names_a_folder = any(path.is_dir() for path in scope.named)
    if project.options.enables("era-guess"):
        planned = (file.path for file in results.files if file.era)
        project.engine.weigh_guesses(planned)
    found = [
        (path, finding)
        for path, finding in check_project(project.engine.project)
        if (names_a_folder or path in scope) and not scope.excludes(path)
    ]
    for path in sorted(filter(scope.__contains__, project.survey.text_files)):
        try:
            found += check_text_file(path, project.engine.project)
        except OSError as error:
            results.skipped[scope.selection.spell(path)] = f"cannot be read: {error.strerror}"
    files = {file.path: file for file in results.files}
    for path, era in project.engine.eras.items():
        if path in files and files[path].era:
            files[path].era = era
    for path, finding in found:
        if path not in files:
            files[path] = FileResult(path, scope.selection.spell(path))
            results.files.append(files[path])
        files[path].findings += (finding,)


def _skipped(project: Project, scope: SelectedPart) -> Iterator[tuple[Path, str]]:
    for path, reason in project.survey.skipped.items():
        # A link to something that is migrated anyway loses nothing.
        target = Path(os.path.realpath(path))
        if path in scope and not (target in project.survey.files and target in scope):
            yield path, reason
    for path in project.survey.files:
        if path in scope.selection and scope.excludes(path):
            yield path, "excluded"
