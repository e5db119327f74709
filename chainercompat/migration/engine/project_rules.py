"""Runs the checks that look at a whole project, or at its files that are not Python."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from chainercompat.migration.engine.registry import enabled_rules
from chainercompat.migration.model import Finding, Location, Options, Tier
from chainercompat.migration.rules import Files, ManualAt, Rule
from chainercompat.migration.rules.directives import line_ignores
from chainercompat.migration.rules.text_files import read_text


def text_suffixes(options: Options) -> tuple[str, ...]:
    """Of the files other than Python that a rule wants to read."""
    checks = (check for rule in enabled_rules(options) for check in rule.text_checks)
    return tuple(suffix for check in checks for suffix in check.suffixes)


def check_project(project: Files) -> Iterator[tuple[Path, Finding]]:
    for rule in _due(project):
        for check in rule.project_checks:
            yield from _findings(rule, check(project))


def check_text_file(path: Path, project: Files) -> Iterator[tuple[Path, Finding]]:
    file = read_text(path)
    for rule in _due(project):
        for suffixes, check in rule.text_checks:
            if path.name.endswith(suffixes):
                yield from _findings(rule, check(file, project))


def _due(project: Files) -> Iterator[Rule]:
    for rule in enabled_rules(project.options):
        if (rule.project_checks or rule.text_checks) and any(map(rule.applies_to, project)):
            yield rule


def _findings(rule: Rule, results: Iterator[ManualAt]) -> Iterator[tuple[Path, Finding]]:
    for path, line, column, message in results:
        if not line_ignores(read_text(path).text.split("\n")[line - 1], rule.name):
            yield path, Finding(Location(line, column), rule.name, message, Tier.MANUAL)
