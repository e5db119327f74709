"""Tells whether a guess of the era matters, by running the rules for its other candidates too."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from chainercompat.migration.engine.file_migration import findings_of
from chainercompat.migration.engine.registry import rules
from chainercompat.migration.model import Detected, Finding, Location, Options, Tier
from chainercompat.migration.project.era import Era, Guess
from chainercompat.migration.rules import File, Files
from chainercompat.migration.sources import Document

_Place = tuple[Path, Location]


def weigh(
    project: Files, documents: Mapping[Path, Document], wanted: Sequence[Path]
) -> list[Guess]:
    """The guesses that can change what the `wanted` files compute, one for each project."""
    eras = {file.module.path: file.era for file in project}
    groups: dict[tuple[Path | None, str, int, tuple[int, ...]], list[Path]] = defaultdict(list)
    # A finding of the project can name a line only in a script.
    for path in sorted(wanted, key=lambda path: (path.suffix == ".ipynb", path)):
        for subject, found in eras[path].by_subject.items():
            if found.is_guess:
                groups[eras[path].folder, subject, found.version, found.candidates].append(path)
    comparison = _Comparison(project, documents, eras)
    guesses: dict[tuple[Path | None, str], Guess] = {}
    for (folder, subject, *_), paths in groups.items():
        if (folder, subject) not in guesses and (place := comparison.first(subject, paths)):
            guesses[folder, subject] = Guess(subject, eras[place[0]].by_subject[subject], *place)
    return list(guesses.values())


class _Comparison:
    """It keeps the analysis: up to the first place that differs, the facts are the same."""

    def __init__(
        self, project: Files, documents: Mapping[Path, Document], eras: Mapping[Path, Era]
    ) -> None:
        self._project = project
        self._documents = documents
        self._eras = eras
        cosmetic = {name for name, rule in rules().items() if rule.cosmetic}
        self._options = Options(project.options.target, ignore=project.options.ignore | cosmetic)
        self._as_guessed = functools.cache(self._findings(eras))

    def first(self, subject: str, paths: Sequence[Path]) -> _Place | None:
        guessed = self._eras[paths[0]].by_subject[subject]
        others = set(guessed.candidates) - {guessed.version}
        # The farthest is the likeliest to differ.
        for other in sorted(others, key=lambda each: (-abs(each - guessed.version), each)):
            if place := self._first_against(subject, other, paths):
                return place
        acted_on = (path for path in paths if self._eras[path].by_subject[subject].is_acted_on)
        return next(((path, Location(1, 1)) for path in acted_on), None)

    def _first_against(self, subject: str, other: int, paths: Sequence[Path]) -> _Place | None:
        guessed = self._eras[paths[0]].by_subject[subject]
        eras = {**self._eras}
        for path, era in self._eras.items():
            if era.folder == eras[paths[0]].folder and _is_like(era.by_subject[subject], guessed):
                eras[path] = era.with_version(subject, replace(guessed, version=other))
        as_other = self._findings(eras)
        between = range(min(guessed.version, other) + 1, max(guessed.version, other) + 1)
        for path in paths:
            ours = self._as_guessed(path)
            with _in_their_python(self._project, eras):
                theirs = as_other(path)
            if differing := _differing(ours, theirs, between if subject == "Chainer" else ()):
                return path, min(differing, key=lambda at: (at.cell or 0, at.line, at.column))
        return None

    def _findings(self, eras: Mapping[Path, Era]) -> Callable[[Path], list[Finding]]:
        @functools.cache
        def files() -> dict[Path, File]:
            project = Files(self._project.facts, self._options, self._project.subprojects)
            for file in self._project:
                project.by_module[file.module] = File(file.module, file.text, project)
            project.set_eras(eras)
            return {file.module.path: file for file in project}

        return lambda path: findings_of(files()[path], self._documents[path])


def _is_like(found: Detected, guessed: Detected) -> bool:
    return (found.version, found.candidates) == (guessed.version, guessed.candidates)


@contextmanager
def _in_their_python(project: Files, eras: Mapping[Path, Era]) -> Iterator[None]:
    for file in project:
        file.module.is_python2 = eras[file.module.path].python.version == 2
    try:
        yield
    finally:
        for file in project:
            file.module.is_python2 = file.is_python2


def _differing(
    ours: Sequence[Finding], theirs: Sequence[Finding], between: Sequence[int]
) -> set[Location]:
    """A shim that both take differs if its rule has a change in one of the releases `between`."""

    def effect(finding: Finding) -> Finding:
        return finding if finding.tier is Tier.PLAIN else replace(finding, message="")

    differing = {*map(effect, ours)} ^ {*map(effect, theirs)}
    for finding in ours:
        if finding.tier is Tier.SHIM and set(rules()[finding.rule].changed_in).intersection(
            between
        ):
            differing.add(finding)
    return {finding.location for finding in differing}
