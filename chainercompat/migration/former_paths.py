"""Keeps importable the modules that an earlier release had at another path."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_PREFIX = "chainercompat.migration."
# A package's row covers the modules in it that have no row of their own.
CURRENT_PATH = {
    "analysis": "inference",
    "analysis.flow": "inference.solver",
    "analysis.rest": "inference.varargs",
    "analysis.world": "inference.project_state",
    "collector": "engine.collector",
    "deep_stack": "engine.deep_stack",
    "directives": "rules.directives",
    "file_migration": "engine.file_migration",
    "flags": "project.flags",
    "language": "project.language",
    "pins": "project.pins",
    "planning": "output.planning",
    "readme": "project.readme",
    "registry": "engine.registry",
    "report": "output",
    "report.machine": "output.machine_report",
    "report.text": "output.text_report",
    "results": "output.results",
    "rules.calls": "rules.files",
    "rules.dispatch": "engine.dispatch",
    "rules.functions": "queries.functions",
    "rules.nodes": "queries.syntax",
    "rules.surroundings": "queries.surroundings",
    "rules.variables": "queries.definitions",
    "settings": "project.settings",
    "source_version": "project.source_version",
    "store": "output",
    "tree": "project",
}


def _current_name(name: str) -> str | None:
    path = name.removeprefix(_PREFIX)
    package, dot, inside = path.partition(".")
    if path in CURRENT_PATH:
        return _PREFIX + CURRENT_PATH[path]
    return _PREFIX + CURRENT_PATH[package] + dot + inside if package in CURRENT_PATH else None


class FormerPathFinder:
    """Gives the very module under its former name, so that its classes stay the same objects."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.startswith(_PREFIX) and (current := _current_name(name)):
            return ModuleSpec(name, self, loader_state=current)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)
