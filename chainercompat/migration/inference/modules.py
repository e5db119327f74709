"""Finds the file that an import means, and reads a module's names."""

from __future__ import annotations

import builtins
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from chainercompat.migration import api
from chainercompat.migration.inference.externals import (
    FOREIGN_PACKAGES,
    External,
    external,
    external_named,
)
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.inference.values import NOTHING, Flow, Inert, Value, Values, union
from chainercompat.migration.sources.reserved import RESERVED

STARS = "<stars>"
BUILTINS = frozenset(dir(builtins)) | {
    *("xrange", "unicode", "unichr", "long", "basestring", "raw_input", "reduce", "file", "cmp"),
    *("execfile", "reload", "apply", "intern", "buffer", "StandardError"),
}
_NEVER_LOCAL = frozenset({"chainer", "chainercompat", "six", "__future__"})
# A file of one of these names, far from its importer, is not what the import means.
_WELL_KNOWN = FOREIGN_PACKAGES | {"collections", "copy", "functools", "itertools", "pickle"}


class Module(Inert):
    """A file or folder of the project. `location` is its path without a suffix."""

    def __init__(self, location: Path) -> None:
        super().__init__(f"module {location.name}")
        self.location = location
        self.parsed: ParsedModule | None = None
        self.children: dict[str, Module] = {}

    def below(self, parts: list[str]) -> Module | None:
        child = self.children.get(parts[0]) if parts else self
        return child.below(parts[1:]) if child and parts else child

    def attribute(self, flow: Flow, name: str) -> Values:
        submodule = self.children.get(name)
        found = submodule.alone if submodule else NOTHING
        if self.parsed is None:
            return found
        flow.enter(self.parsed.scope)
        if submodule is None and not self.parsed.scope.binds(name):
            found = starred(flow, self.parsed, name)
        return found | flow.read(self.parsed.scope, name)

    def store(self, flow: Flow, name: str, values: Values) -> None:
        if self.parsed:
            flow.write(self.parsed.scope, name, values)


def starred(
    flow: Flow, module: ParsedModule, name: str, seen: frozenset[ParsedModule] = frozenset()
) -> Values:
    """What the module's `import *` statements bind to the name."""
    if "*" not in module.scope.imported or name.startswith("_") or module in seen:
        return NOTHING
    sources = flow.read(module.scope, STARS)
    found = union([_exported(flow, source, name, seen | {module}) for source in sources])
    if found or name in BUILTINS:
        return found
    foreign = [each for each in sources if isinstance(each, External) and each.package != "chainer"]
    return union([source.attribute(flow, name) for source in foreign])


def share_names(flow: Flow, reader: ParsedModule, source: ParsedModule) -> None:
    """Let the reader see the source's names, as after `from source import *`."""
    module = Module(source.path.with_suffix(""))
    module.parsed = source
    reader.scope.imported.setdefault("*", [])
    flow.write(reader.scope, STARS, module.alone)


def _exported(flow: Flow, source: Value, name: str, seen: frozenset[ParsedModule]) -> Values:
    if isinstance(source, Module) and source.parsed:
        if source.parsed.scope.binds(name):
            return flow.read(source.parsed.scope, name)
        return starred(flow, source.parsed, name, seen)
    if isinstance(source, External) and source.package == "chainer":
        path = f"{source.name}.{name}"
        if api.release(1).member(path) or (name not in BUILTINS and api.release(7).member(path)):
            return source.attribute(flow, name)
    return NOTHING


class ModuleFinder:
    def __init__(self, parsed: Iterable[ParsedModule], root: Path) -> None:
        self._root = root
        self._modules: dict[Path, Module] = {}
        self._by_name: dict[str, list[Module]] = defaultdict(list)
        self._paths: dict[ParsedModule, list[Path]] = {}
        for each in parsed:
            if each.path.suffix == ".py":
                is_package = each.path.name == "__init__.py"
                self._add(
                    each.path.parent if is_package else each.path.with_suffix("")
                ).parsed = each

    def _add(self, location: Path) -> Module:
        if location not in self._modules:
            module = self._modules[location] = Module(location)
            # Imports already say `async_` while the file is still `async.py`.
            names = [location.name, *[f"{location.name}_"] * (location.name in RESERVED)]
            for name in names:
                self._by_name[name].append(module)
                if self._root in location.parents:
                    self._add(location.parent).children.setdefault(name, module)
        return self._modules[location]

    def at(self, location: Path) -> Module | None:
        folder = self._modules.get(location.parent)
        return self._modules.get(location) or (folder and folder.children.get(location.name))

    def find(self, importer: ParsedModule, name: str | None, level: int = 0) -> Value | None:
        """The module of `import name`, or of `from <level dots>name import ..`."""
        parts = name.split(".") if name else []
        if level:
            folders = importer.path.parents
            base = self._modules.get(folders[level - 1]) if level <= len(folders) else None
            return base and base.below(parts)
        if local := self._search(importer, parts):
            return local
        path = ".".join(parts)
        if path in api.release(1).modules:
            return external_named(path)
        return external(f"future.{path}" if path == "builtins" else path)

    def _search(self, importer: ParsedModule, parts: list[str]) -> Module | None:
        if parts[0] in _NEVER_LOCAL or parts[0] not in self._by_name:
            return None
        found = {
            top.location.parent: module
            for top in self._by_name.get(parts[0], ())
            if (module := top.below(parts[1:]))
            and (module.parsed is not importer or self._is_outermost_package(top.location))
        }
        folder = importer.path.parent
        if not found:
            return None
        # Only Python 2 looks inside the importer's own package first.
        if importer not in self._paths:
            on_path = [each for each in importer.path.parents if not self.is_package(each)]
            self._paths[importer] = [folder] * importer.is_python2 + on_path
        for each in self._paths[importer]:
            if each in found and (found[each].parsed or parts[0] not in _WELL_KNOWN):
                return found[each]
        if parts[0] in _WELL_KNOWN:
            return None
        # A script inside a package, or a folder added to `sys.path`: take the nearest.
        return found[max(found, key=lambda each: (_shared_depth(each, folder), -len(each.parts)))]

    def _is_outermost_package(self, folder: Path) -> bool:
        """Its `__init__.py` may say `from package import module`."""
        return self.is_package(folder) and not self.is_package(folder.parent)

    def is_package(self, folder: Path) -> bool:
        module = self._modules.get(folder)
        return bool(module and module.parsed and module.parsed.path.parent == folder)


def _shared_depth(first: Path, second: Path) -> int:
    return len({first, *first.parents} & {second, *second.parents})
