"""A project, read and analysed. Nothing here writes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.engine.project_rules import text_suffixes
from chainercompat.migration.model import Options, Outcome
from chainercompat.migration.output.originals import Original, find_originals
from chainercompat.migration.project.discovery import discover
from chainercompat.migration.project.recorded import recorded_eras
from chainercompat.migration.project.roots import find_root
from chainercompat.migration.project.settings import load_settings


class Project:
    """Every Python file under `root`, and the `named` paths even where they would be skipped."""

    def __init__(self, root: Path, options: Options, named: Iterable[Path] = ()) -> None:
        self.root = root
        self.options = options
        self.survey = discover(root, named, text_suffixes(options))
        self.documents: dict[Path, sources.Document] = {}
        self.errors: dict[Path, sources.SourceError] = {}
        for path in sorted(self.survey.files):
            try:
                self.documents[path] = sources.read(path)
            except sources.SourceError as error:
                self.errors[path] = error
        self.engine = self._analyse()
        self._follow_loads()

    def _analyse(
        self, sharing: Iterable[tuple[Path, Path]] = (), loaded: Iterable[Path] = ()
    ) -> Engine:
        recorded = recorded_eras(self.root, self.survey.stores, self.documents)
        documents = list(self.documents.values())
        return Engine(
            documents,
            self.root,
            self.options,
            recorded,
            all_read=not self.errors,
            sharing=sharing,
            loaded=loaded,
        )

    def _follow_loads(self) -> None:
        """Only the analysis can tell which files the code loads, so it runs again with them."""
        analysed: tuple[set[Path], set[tuple[Path, Path]]] = set(), set()
        while True:
            for path in sorted(self.engine.loaded - self.survey.files):
                with contextlib.suppress(sources.SourceError):  # Its loader gets a finding.
                    self.documents[path] = sources.read(path)
                    self.survey.files.add(path)
                    self.survey.skipped.pop(path, None)
            sharing = {pair for pair in self.engine.sharing if pair[1] in self.documents}
            loaded = self.engine.loaded & self.documents.keys()
            if analysed == (loaded, sharing):
                return
            analysed = loaded, sharing
            # An analysis leaves its results on the trees, so the next needs fresh ones.
            self.documents = {it: sources.load(it, old.data) for it, old in self.documents.items()}
            self.engine = self._analyse(sharing, loaded)

    def migrate(self, path: Path) -> Outcome:
        """What one of `survey.files` would become. Raises `SourceError` if it cannot be done."""
        if path in self.errors:
            raise self.errors[path]
        document = self.documents[path]
        if self.engine.uses_chainer:
            return self.engine.migrate(document)
        lines = range(1, document.text.count("\n") + 2)
        return Outcome(document.data, document.text, tuple(lines))


def load_project(path: Path, options: Options | None = None) -> Project:
    """The project that holds `path`, with its own settings unless `options` are given."""
    path = path.resolve()
    root = find_root(path)
    return Project(root, options or load_settings(root, {}).options, [path])


def kept_originals(folder: Path) -> list[Original]:
    """The originals of the migrated files under `folder`."""
    folder = folder.resolve()
    originals = find_originals(discover(folder).stores)
    return [original for original in originals if original.path.is_relative_to(folder)]
