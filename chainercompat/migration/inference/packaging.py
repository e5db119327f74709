"""Which of a project's modules are installed for other programs to import."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Sequence
from pathlib import Path

from chainercompat.migration.inference.modules import ModuleFinder
from chainercompat.migration.inference.scopes import ParsedModule

# The heading under which each declarative manifest describes a distribution.
_HEADINGS = {"pyproject.toml": rb"project|tool\.poetry", "setup.cfg": rb"options"}


def offered_modules(modules: Sequence[ParsedModule], finder: ModuleFinder) -> set[ParsedModule]:
    """The packages beside a manifest that installs packages, and the modules in `py_modules`."""
    declares = functools.cache(_declares_a_distribution)
    found = {
        module
        for module in modules
        for top in module.path.parents
        if finder.is_package(top)
        and declares(top.parents[1] if top.parent.name == "src" else top.parent)
    }
    for script in (module for module in modules if module.path.name == "setup.py"):
        settings = {keyword.arg: keyword.value for keyword in script.nodes(ast.keyword)}
        listed = {
            getattr(it, "value", None) for it in getattr(settings.get("py_modules"), "elts", ())
        }
        homes = (script.path.parent, script.path.parent / "src")
        for module in modules:
            path = module.path
            tops = (folder for folder in path.parents if folder.parent in homes)
            is_packaged = "packages" in settings and any(map(finder.is_package, tops))
            if is_packaged or (path.parent in homes and path.stem in listed):
                found.add(module)
    return found


def _declares_a_distribution(folder: Path) -> bool:
    return any(
        re.search(rb"^\[(?:%s)\]" % heading, file.read_bytes(), re.MULTILINE)
        for name, heading in _HEADINGS.items()
        if (file := folder / name).is_file()
    )
