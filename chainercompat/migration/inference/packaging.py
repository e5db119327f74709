"""Which of a project's modules are installed for other programs to import."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from chainercompat.migration.inference.modules import ModuleFinder
from chainercompat.migration.inference.scopes import ParsedModule


def offered_modules(modules: Sequence[ParsedModule], finder: ModuleFinder) -> set[ParsedModule]:
    """The packages beside a `setup.py` that installs packages, and the modules that it lists."""
    found = set()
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
