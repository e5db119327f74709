"""Analyses a project once, and then migrates any of its files in memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from chainercompat.migration.engine.deep_stack import with_deep_stack
from chainercompat.migration.engine.file_migration import findings_of, migrate_file
from chainercompat.migration.engine.guesses import weigh
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.model import Options, Outcome, Tier
from chainercompat.migration.project.dating import date_files, date_pythons
from chainercompat.migration.project.era import LATEST, Era, Guess
from chainercompat.migration.project.imported_names import imported_paths
from chainercompat.migration.project.loaded_files import files_at
from chainercompat.migration.project.subprojects import find_subprojects
from chainercompat.migration.queries.loaded_code import loads
from chainercompat.migration.rules import File, Files
from chainercompat.migration.sources import Document, SourceError


class Engine:
    def __init__(
        self,
        documents: Sequence[Document],
        root: Path,
        options: Options,
        recorded: Mapping[Path, Era],
        *,
        all_read: bool = True,
        sharing: Iterable[tuple[Path, Path]] = (),
        loaded: Iterable[Path] = (),
    ) -> None:
        self._all_read = all_read
        self._documents = {document.path: document for document in documents}
        self.sharing = set(sharing)  # Each file with one that it runs in its own namespace.
        self.loaded = set(loaded)  # The files that the code loads by their paths.
        self.eras: dict[Path, Era] = {}
        self._files: dict[Path, File] = {}
        self.uses_chainer = options.from_chainer is not None or any(
            map(_imports_chainer, documents)
        )
        if self.uses_chainer:
            with_deep_stack(lambda: self._analyse(documents, root, options, recorded))

    def _analyse(
        self,
        documents: Sequence[Document],
        root: Path,
        options: Options,
        recorded: Mapping[Path, Era],
    ) -> None:
        by_path = self._documents
        subprojects = find_subprojects(root, by_path)
        pythons = date_pythons(by_path, subprojects, options, recorded, all_read=self._all_read)
        modules = [ParsedModule(d.path, d.tree, pythons[d.path].version == 2) for d in documents]
        apart = self.loaded - {path for _, path in self.sharing}
        facts = Facts(modules, root, sorted(self.sharing), apart)
        self.project = files = Files(facts, options, subprojects)
        for module, document in zip(modules, documents):
            self._files[module.path] = files.by_module[module] = File(module, document.text, files)
        self.eras = date_files(files, pythons, recorded)
        files.set_eras(self.eras)
        self._follow_loads(root)

    def _follow_loads(self, root: Path) -> None:
        for path, file in self._files.items():
            for load in file.ask(loads):
                matches = [files_at(shape, path, root) for shape in load.shapes]
                found = {each for group in matches for each in group}
                self.loaded |= found
                if load.shares_names:
                    self.sharing |= {(path, each) for each in found - {path}}
                if all(matches) and found <= self._files.keys():
                    self.project.followed_loads.add(load.node)

    def weigh_guesses(self, wanted: Iterable[Path]) -> list[Guess]:
        """Those that can change what these files compute. `eras` then notes which are acted on."""
        if not self.uses_chainer:
            return []
        paths = [path for path in wanted if path in self.eras]
        guesses = with_deep_stack(lambda: weigh(self.project, self._documents, paths))
        self.project.guesses = with_deep_stack(lambda: list(map(self._act_on, guesses)))
        return self.project.guesses

    def _act_on(self, guess: Guess) -> Guess:
        subject, found = guess.subject, guess.detected
        # Chainer 7 gets no edit that an older one would not. An edit for Python 3 can erase
        # what would differ in Python 2, such as the order of a constructor's keywords.
        if subject == "Chainer" and found.version == LATEST:
            return guess
        if subject == "Python" and found.version == 3 and not self._is_edited(guess):
            return guess
        acted_on = replace(found, is_acted_on=True)
        for path, era in self.eras.items():
            if era.by_subject[subject] == found and era.folder == self.eras[guess.path].folder:
                self.eras[path] = era.with_version(subject, acted_on)
        return replace(guess, detected=acted_on)

    def _is_edited(self, guess: Guess) -> bool:
        findings = findings_of(self._files[guess.path], self._documents[guess.path])
        return any(finding.tier is not Tier.MANUAL for finding in findings)

    def migrate(self, document: Document) -> Outcome:
        try:
            return with_deep_stack(lambda: migrate_file(self._files[document.path], document))
        except SourceError:
            raise
        except Exception as error:
            # A fault of ours in one file must not cost the user the others.
            cause = f"chainercompat failed on this file and left it as it was: {error!r}"
            raise SourceError(document.path, cause) from error


def _imports_chainer(document: Document) -> bool:
    paths = imported_paths(document.tree) if "chainer" in document.text else ()
    return any(path.partition(".")[0] in ("chainer", "chainercompat") for path in paths)
