"""Finds the checks that a file's words set off, without asking each rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from chainercompat.migration.rules.files import File
from chainercompat.migration.rules.rule import Fallback, Fix, Note, Rule


class Dispatch:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._checks = [(rule, check) for rule in rules for check in rule.checks]
        self._by_word: dict[object, list[int]] = defaultdict(list)
        for index, (_, check) in enumerate(self._checks):
            for word in check.words:
                self._by_word[word].append(index)

    def run(self, file: File) -> Iterator[tuple[str, Fix | Note | Fallback]]:
        """Each result with the name of its rule, in the order of the rules."""
        due = set().union(*filter(None, map(self._by_word.get, file.vocabulary)))
        for rule, check in map(self._checks.__getitem__, sorted(due)):
            if check.changed_in and not file.crosses(*check.changed_in):
                continue
            for subject in check.select(file) if rule.applies_to(file) else ():
                for result in check.examine(subject, file):
                    yield rule.name, result
