"""Analyses a project once, and then migrates any of its files in memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from chainercompat.migration.engine.deep_stack import with_deep_stack
from chainercompat.migration.engine.file_migration import migrate_file
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.model import Detected, Options, Outcome
from chainercompat.migration.project import language, source_version
from chainercompat.migration.project.era import Era
from chainercompat.migration.project.imported_names import imported_paths
from chainercompat.migration.project.library_pins import LibraryPins
from chainercompat.migration.project.pins import find_chainer_pins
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
    ) -> None:
        self._all_read = all_read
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
        pythons = language.detect(documents, root, all_read=self._all_read)
        pythons |= {
            path: it.python for path, it in recorded.items() if it.python != language.PROVISIONAL
        }
        if options.from_python:
            pythons = dict.fromkeys(pythons, Detected(options.from_python, "--from-python"))
        modules = [ParsedModule(d.path, d.tree, pythons[d.path].version == 2) for d in documents]
        self.project = files = Files(Facts(modules, root), options, find_chainer_pins(root), root)
        for module, document in zip(modules, documents):
            self._files[module.path] = files.by_module[module] = File(module, document.text, files)
        if options.from_chainer:
            chainers = dict.fromkeys(self._files, Detected(options.from_chainer, "--from"))
        else:
            known = {path: era.chainer for path, era in recorded.items()}
            chainers = source_version.detect(files, root, known)
        pins = LibraryPins([root])
        for path, file in self._files.items():
            self.eras[path] = file.era = Era(chainers[path], pythons[path], pins)
            file.set_chainer(chainers[path].version)
        if len({file.chainer for file in files}) > 1:
            for file in files:
                file.forget_references()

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
