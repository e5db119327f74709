"""Writes a dotted name with the file's own imports, and notes the imports that it lacks."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from chainercompat.migration import api
from chainercompat.migration.inference.externals import NAMES
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.modules import starred
from chainercompat.migration.inference.scopes import ParsedModule, Scope, parent_of
from chainercompat.migration.inference.values import inferred

_CUSTOMARY_ALIASES = {"chainer.functions": "F", "chainer.links": "L", "numpy": "np"}
# Importing the package is enough to reach these of its modules.
_LOADED_WITH_PACKAGE = frozenset(
    {"os.path", "numpy.random", "numpy.linalg", "numpy.ma", "six.moves"}
    | {f"chainer.{name}" for name in ("initializers", "initializer", "optimizers", "optimizer")}
    | {f"chainer.{name}" for name in ("serializers", "iterators", "training", "cuda", "dataset")}
)


@dataclass
class NewImport:
    module: str
    name: str  # What it binds.
    first_use: int  # A line.

    @property
    def statement(self) -> str:
        package, _, last = self.module.rpartition(".")
        if self.name == self.module.partition(".")[0]:
            return f"import {self.module}"
        if not package or self.name == _CUSTOMARY_ALIASES.get(self.module):
            return f"import {self.module} as {self.name}"
        return f"from {package} import {last}" + f" as {self.name}" * (self.name != last)


def _sure_imports(scope: Scope) -> Iterator[tuple[str, str, int]]:
    """The meaning, local name and line of each import that is unconditional and never rebound."""
    for name, aliases in scope.imported.items():
        meanings = {NAMES.get(inferred(alias), "") for alias in aliases}
        lines = [each.lineno for each in map(parent_of, aliases) if parent_of(each) is scope.node]
        if lines and len(meanings) == 1 and name not in scope.assigned:
            yield meanings.pop(), name, min(lines)


class Speller:
    def __init__(self, module: ParsedModule, text: str, facts: Facts, target: int) -> None:
        self.new_imports: dict[str, NewImport] = {}
        self.used_names: set[str] = set()
        self._module = module
        self._text = text
        self._facts = facts
        self._target = target
        self._imports_of = functools.cache(lambda scope: list(_sure_imports(scope)))

    def spell(self, path: str, place: ast.AST, line: int) -> str:
        scope = self._module.scope_of(place)
        home, _, last = path.rpartition(".")
        if home == "builtins" and scope.owner_of(last) is None:
            return last
        if not home or path in api.release(self._target).modules:
            home = path
        visible = self._visible(scope, line)
        package = home.partition(".")[0]
        is_spelled_out = f"{visible.get(package)}.{home.partition('.')[2]}." in self._text
        through_package = home in _LOADED_WITH_PACKAGE or (
            home in _CUSTOMARY_ALIASES and is_spelled_out
        )
        for prefix in (path, home, package)[: 2 + through_package]:
            if prefix in visible:
                self.used_names.add(visible[prefix])
                return visible[prefix] + path[len(prefix) :]
        module = package if home in _LOADED_WITH_PACKAGE and package != "chainer" else home
        return self._import(module, line) + path[len(module) :]

    def _visible(self, scope: Scope, line: int) -> dict[str, str]:
        """The local name of everything imported that is sure to be bound there."""
        found: dict[str, str] = {}
        owner: Scope | None = scope
        while owner:
            runs_later = scope is not owner and not scope.is_class
            for meaning, name, first in self._imports_of(owner):
                if (runs_later or first < line) and scope.owner_of(name) is owner:
                    found.setdefault(meaning, name)
            owner = owner.parent
        return found

    def _import(self, module: str, line: int) -> str:
        if module not in self.new_imports:
            self.new_imports[module] = NewImport(module, self._free_name(module), line)
        new = self.new_imports[module]
        new.first_use = min(new.first_use, line)
        return module if new.name == module.partition(".")[0] else new.name

    def _free_name(self, module: str) -> str:
        package, last = module.partition(".")[0], module.rpartition(".")[2]
        name = _CUSTOMARY_ALIASES.get(module, last if package.startswith("chainer") else package)
        names = [name]
        if package == "chainer":
            # Whoever writes `functions.relu` would write `links.Linear`.
            is_unabridged = {"functions", "links"} & self._module.scope.imported.keys()
            names.insert(0 if is_unabridged else 1, last)
        for name in names:
            if self._is_free(name, package if name == package else module):
                return name
        name = f"chainer_{last}" if last != module else f"{module}_"
        while not self._is_free(name, module):
            name += "_"
        return name

    def _is_free(self, name: str, meaning: str) -> bool:
        """Whether the file has no use for the name, or only this one."""
        if name in self._module.assigned_names:
            return False
        scopes = self._module.scopes.values()
        aliases = [alias for scope in scopes for alias in scope.imported.get(name, ())]
        others = [self._facts.values(alias) for alias in aliases]
        if name in self._module.names and not aliases:
            others.append(starred(self._facts.flow, self._module, name))
        return all(NAMES.get(values) == meaning for values in others)
