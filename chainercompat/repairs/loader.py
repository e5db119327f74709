"""Loads a module of Chainer from repaired source, leaving its files as they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from chainercompat.repairs import helpers
from chainercompat.repairs.table import REPAIRS

#: The names of the repairs that have been made in this process.
applied: set[str] = set()


class RepairedLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, source: str) -> None:
        super().__init__(name, path)
        self.source = source

    def get_code(self, fullname: str | None) -> CodeType:
        # Chainer's .pyc files must neither be read, nor come to hold repaired code.
        return compile(self.source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["_repair"] = helpers
        super().exec_module(module)


def find_repaired(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    """The spec of Chainer's module `name` if this stack breaks it, else None."""
    package, _, module = name.partition(".")
    own = [repair for repair in REPAIRS if repair.package == package]
    repairs = [repair for repair in own if module in repair.modules and repair.needed()]
    spec = PathFinder.find_spec(name, path) if repairs else None
    if spec is None or not isinstance(spec.loader, SourceFileLoader):
        return None
    source = spec.loader.get_source(name) or ""
    for repair in repairs:
        for pattern, replacement in repair.edits.items():
            source, count = re.subn(pattern, replacement, source, flags=re.MULTILINE)
            if count:
                applied.add(repair.name)
    spec.loader = RepairedLoader(name, spec.loader.path, source)
    return spec
