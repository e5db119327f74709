"""The eras that the records of a tree hold."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.engine.registry import rules
from chainercompat.migration.model import Options, Tier
from chainercompat.migration.output.originals import find_originals
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.era import Era
from chainercompat.migration.rules import Applies


def recorded_eras(
    root: Path, stores: Collection[Path], documents: Mapping[Path, sources.Document]
) -> dict[Path, Era]:
    eras: dict[Path, Era] = {}
    unexplained: set[Path] = set()
    for folder in sorted(stores, key=lambda folder: (folder == root, folder)):
        record = Record(folder)
        eras.update(record.eras)
        unexplained = (unexplained - record.eras.keys()) | record.unexplained
    if unexplained := unexplained & documents.keys():
        originals = {
            each.path: each.copy.read_bytes()
            for each in find_originals(stores)
            if each.path == each.current and each.path in documents and not each.is_superseded
        }
        if not unexplained.isdisjoint(originals):
            texts = {path: originals.get(path, each.data) for path, each in documents.items()}
            eras |= _by_their_originals(root, texts, eras, unexplained & originals.keys())
    return eras


def _by_their_originals(
    root: Path, texts: Mapping[Path, bytes], eras: Mapping[Path, Era], paths: Collection[Path]
) -> dict[Path, Era]:
    """Migrating them once more shows whether an edit rests on Chainer 1, and on a guess of it."""
    documents = {}
    for path, data in texts.items():
        with suppress(sources.SourceError):
            documents[path] = sources.load(path, data)
    unweighed = {
        path: replace(era, chainer=replace(era.chainer, is_acted_on=False))
        for path, era in eras.items()
    }
    engine = Engine(list(documents.values()), root, Options(), unweighed)
    engine.weigh_guesses(paths)
    found = {}
    for path in engine.eras.keys() & paths:
        chainer = engine.eras[path].chainer
        with suppress(sources.SourceError):
            findings = engine.migrate(documents[path]).findings
            edits = (rules().get(each.rule) for each in findings if each.tier is not Tier.MANUAL)
            if not any(rule and rule.applies is Applies.V1 for rule in edits):
                chainer = replace(chainer, is_provisional=True)
        found[path] = replace(eras[path], chainer=chainer)
    return found
