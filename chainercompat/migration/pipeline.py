"""A whole migration: find the projects, plan every file, then write."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chainercompat.migration.model import Options
from chainercompat.migration.output.journal import Journal
from chainercompat.migration.output.originals import find_originals
from chainercompat.migration.output.planning import SelectedPart, plan_project
from chainercompat.migration.output.record import Record
from chainercompat.migration.output.results import FileResult, Mode, RunResult
from chainercompat.migration.output.settled_eras import eras_to_record
from chainercompat.migration.output.undo import restore
from chainercompat.migration.project.copying import Copy
from chainercompat.migration.project.discovery import discover
from chainercompat.migration.project.era import Era
from chainercompat.migration.project.loading import Project
from chainercompat.migration.project.roots import find_roots
from chainercompat.migration.project.selection import Selection
from chainercompat.migration.project.settings import load_settings

Progress = Callable[[Sequence[Path]], Iterable[Path]]


class Migration:
    """`flags` override `[tool.chainercompat]` and have its keys. `progress` wraps the main loop."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        flags: Mapping[str, Any] | None = None,
        progress: Progress = iter,
    ) -> None:
        names = [os.fspath(path) for path in paths]
        self._missing = [name for name in names if not os.path.exists(name)]
        self._selection = Selection(name for name in names if name not in self._missing)
        self._progress = progress
        self._scopes = [
            SelectedPart(root, self._selection, load_settings(root, flags or {}))
            for root in find_roots(self._selection.paths)
        ]

    def preview(self) -> RunResult:
        results = self._begin(Mode.PREVIEW)
        for scope in self._scopes:
            project, _ = self._plan(scope, results)
            _eras_to_record(project, scope)  # A preview is refused where a run would be.
        return results

    def write(self) -> RunResult:
        results = self._begin(Mode.WRITE)
        for scope in self._scopes:
            journal = Journal(scope.root, scope.settings.options)
            resumed = {edit.destination for edit in journal.resume(scope.__contains__)}
            if resumed:
                results.notes.add("Finished the edits of a run that was cut short.")
            project, files = self._plan(scope, results)
            eras = _eras_to_record(project, scope)
            edits = [file.edit for file in files if file.edit]
            if edits:
                _mark(files, journal.commit(edits, eras, project.survey.stores))
            elif (record := Record(scope.root)).eras:  # `--from` may have settled a guess.
                record.add(eras, migrated=())
            for file in files:
                file.changed |= file.path in resumed
        return results

    def write_copy(self, out: Path) -> RunResult:
        """Leaves the source alone. The copy gets a record and originals of its own."""
        if not self._scopes:
            return self._begin(Mode.WRITE)
        copy = Copy(self._selection, out)
        results = replace(self.preview(), mode=Mode.WRITE)
        files = results.files
        eras = {copy.place_of(file.path): file.era for file in files if file.era}
        edits = [replace(file.edit, path=copy.place_of(file.path)) for file in files if file.edit]
        with copy.making():
            failures = Journal(copy.out, Options()).commit(edits, eras, ()) if eras else {}
        for file in files:
            if file.edit and copy.place_of(file.path) in failures:
                file.fail(failures[copy.place_of(file.path)])
        return results

    def undo(self) -> RunResult:
        results = self._begin(Mode.UNDO)
        for scope in self._scopes:
            stores = discover(scope.root, scope.named).stores
            originals = [each for each in find_originals(stores) if each.current in scope]
            originals = [each for each in originals if not each.is_left_behind]
            files = [
                FileResult(each.path, self._selection.spell(each.current), changed=True)
                for each in originals
            ]
            if originals:
                _mark(files, restore(originals, stores))
            results.files += files
        return results

    def _begin(self, mode: Mode) -> RunResult:
        cause = "no such file or folder"
        return RunResult(
            mode, [FileResult(Path(name), name, error=cause) for name in self._missing]
        )

    def _plan(self, scope: SelectedPart, results: RunResult) -> tuple[Project, list[FileResult]]:
        project = Project(scope.root, scope.settings.options, scope.named)
        first = len(results.files)
        paths = [path for path in sorted(project.survey.files) if path in scope]
        plan_project(project, scope, self._progress(paths), results)
        return project, results.files[first:]


def _eras_to_record(project: Project, scope: SelectedPart) -> dict[Path, Era]:
    if not (project.options.from_chainer or project.options.from_python):
        return project.engine.eras
    record = Record(scope.root)
    return eras_to_record(project.engine.eras, record, project.survey.stores, scope.__contains__)


def _mark(files: Iterable[FileResult], failures: Mapping[Path, str]) -> None:
    for file in files:
        if file.path in failures:
            file.fail(failures[file.path])
