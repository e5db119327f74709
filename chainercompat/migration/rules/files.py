"""The project as rules see it: its files, with the facts about their nodes."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any, TypeVar

from chainercompat.migration import api
from chainercompat.migration.editing.code import Ref
from chainercompat.migration.editing.source import Source
from chainercompat.migration.inference.externals import NAMES
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.modules import STARS, Module
from chainercompat.migration.inference.namespaces import NAMESPACES
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.inference.values import NOTHING, Value, Values
from chainercompat.migration.model import Options
from chainercompat.migration.project.era import Era, Guess
from chainercompat.migration.project.pins import Pin, pins_of_ci
from chainercompat.migration.project.subprojects import Subproject
from chainercompat.migration.rules.aliases import assigning_modules
from chainercompat.migration.rules.bound_call import BoundCall
from chainercompat.migration.rules.directives import Directives
from chainercompat.migration.rules.index import Index
from chainercompat.migration.rules.inferred_file import InferredFile

T = TypeVar("T")
AskedT = TypeVar("AskedT", bound="_Remembering")

_HOLDERS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.IfExp)
_READING_NAMES = (
    *("builtins.eval", "builtins.exec", "builtins.execfile", "builtins.globals"),
    *api.shim_names("eval", "exec"),
)


class _Remembering:
    def __init__(self) -> None:
        self._answers: dict[object, Any] = {}

    def ask(self: AskedT, question: Callable[[AskedT], T]) -> T:
        """`question(self)`, worked out only once."""
        if question not in self._answers:
            self._answers[question] = question(self)
        return self._answers[question]


class Call(BoundCall):
    file: File

    @property
    def is_by_name(self) -> bool:
        """As in `L.Linear(..)`, rather than through a variable or a subclass."""
        return self.is_direct and self.file.is_imported(self.node.func)


class File(InferredFile, _Remembering):
    era: Era  # The engine sets it before any rule runs.

    def __init__(self, module: ParsedModule, text: str, project: Files) -> None:
        InferredFile.__init__(self, module, project.facts)
        _Remembering.__init__(self)
        self.text = text
        self.project = project
        self.plain = project.options.plain
        self.target = project.options.target
        self.is_python2 = module.is_python2

    def set_chainer(self, major: int) -> None:
        """The engine decides, once it has asked every file for its evidence."""
        if major != self.chainer:
            self.chainer = major
            # Calls that were bound to another release's signatures.
            vars(self).pop("_calls", None)
            self._answers.clear()
            self.project._answers.clear()

    def crosses(self, *releases: int) -> bool:
        """Whether one of these lies after the file's Chainer, and no later than the target."""
        return any(self.chainer < release <= self.target for release in releases)

    def shim(self, name: str) -> Ref:
        """The shim of the file's own release, such as `v4.SerialIterator`."""
        return Ref(f"{api.SHIM_PACKAGES[self.chainer]}.{name}")

    @functools.cached_property
    def source(self) -> Source:
        return Source(self.text, self.module)

    @functools.cached_property
    def directives(self) -> Directives:
        return Directives(self.text, self.module)

    def is_imported(self, node: ast.AST) -> bool:
        """Whether it is a dotted name that imports alone lead to, or a builtin, or its import."""
        is_import = isinstance(node, ast.alias)
        return (is_import or self._starts_from_import(node)) and not self._is_alias(node)

    def _is_alias(self, node: Any) -> bool:
        """Whether it reads another file's `Norm = L.BatchNormalization`, which rules edit there."""
        name = self.name_of(node)
        if name is None or name in api.release(1).modules:
            return False
        homes = map(self.project.by_module.get, assigning_modules(node, self.module, self.facts))
        return any(
            _is_read(each) and not home.is_called(each) and home._starts_from_import(each)
            for home in homes
            if home and home.chainer <= self.chainer
            for each in home._by_values.get(node.inferred, ())
        )

    def _starts_from_import(self, node: ast.AST) -> bool:
        is_dotted = isinstance(node, ast.Attribute)
        while isinstance(node, ast.Attribute):
            node = node.value
        if not isinstance(node, ast.Name):
            return False
        if is_dotted and self.values(node) <= NAMESPACES:  # As after `L = chainer.links`.
            return True
        if node.id not in self.module.assigned_names:
            return True
        owner = self.scope(node).owner_of(node.id)
        return owner is None or node.id in owner.imported

    def exports(self, name: str) -> bool:
        """Whether another file may import the name from this one, or a lookup may find it."""
        if self.calls(*_READING_NAMES) or self.references("sys.modules"):
            return True
        if self.module.path.name == "__init__.py" or self.module.scope.binds("__all__"):
            return True
        return (self.module, name) in self.project.ask(_imported_names)

    def call_at(self, node: ast.expr) -> Call | None:
        """The call of a library's name, if this mention of it is called."""
        name = self.name_of(node)
        return Call(self.parent(node), name, True, self) if name and self.is_called(node) else None

    def calls(self, *names: str) -> list[Call]:
        """The calls that may run one of these. A name that ends in `*` is a prefix."""
        return self._calls.select(names)

    def references(self, *names: str) -> list[ast.expr]:
        return self._references.select(names)

    def holding(self, test: Callable[[Value], bool]) -> list[ast.expr]:
        """The names, attributes, calls, subscripts and conditionals that may be such a value."""
        return self.holding_any(frozenset(filter(test, self._held)))

    def holding_any(self, wanted: Values) -> list[ast.expr]:
        """The same for values that are known beforehand, which is quicker."""
        if wanted.isdisjoint(self._held):
            return []
        groups = filterfalse(wanted.isdisjoint, self._by_values)
        return [node for values in groups for node in self._by_values[values]]

    def attributes(self, *names: str) -> list[ast.Attribute]:
        index = self.module.attributes
        found: list[ast.Attribute] = []
        for name in sorted(index.keys() & names):
            found += index[name]
        return found

    @property
    def referenced_names(self) -> frozenset[str]:
        """The library names for which `references` may find something."""
        return self._references.names

    @property
    def vocabulary(self) -> set[object]:
        """The names and the kinds of node that a rule may find here."""
        module = self.module
        return {*self._calls.names, *self._references.names, *module.attributes, *module.kinds}

    def forget_references(self) -> None:
        """What counts as an alias depends on the release of each file."""
        vars(self).pop("_references", None)

    def release(self) -> None:
        """Free what only this file's own migration needs. It comes back if asked for."""
        vars(self).pop("source", None)
        self.module.release()

    @functools.cached_property
    def _calls(self) -> Index[Call]:
        index = defaultdict(list)
        for node in self.nodes(ast.Call):
            for target in self.facts.targets(node):
                if type(target) is str:
                    index[target].append(node)
        return Index(dict(index), self._as_calls)

    def _as_calls(self, name: str, nodes: list[ast.Call]) -> list[Call]:
        return [Call(node, name, len(self.facts.targets(node)) == 1, self) for node in nodes]

    @functools.cached_property
    def _references(self) -> Index[ast.expr]:
        groups = self._by_values.items()
        index = {name: nodes for values, nodes in groups if (name := NAMES.get(values))}
        return Index(index, self._as_references)

    def _as_references(self, name: str, nodes: list[ast.expr]) -> list[ast.expr]:
        return [node for node in nodes if _is_read(node) and self.is_imported(node)]

    @functools.cached_property
    def _by_values(self) -> dict[Values, list[ast.expr]]:
        index: dict[Values, list[ast.expr]] = defaultdict(list)
        for kind in _HOLDERS:
            for node in self.nodes(kind):
                index[getattr(node, "inferred", NOTHING)].append(node)
        return dict(index)

    @functools.cached_property
    def _held(self) -> Values:
        return NOTHING.union(*self._by_values)


def _is_read(node: ast.expr) -> bool:
    return isinstance(node, (ast.Name, ast.Attribute)) and type(node.ctx) is ast.Load


class Files(_Remembering):
    """All the files of the project, also those that this run leaves alone."""

    def __init__(self, facts: Facts, options: Options, subprojects: Sequence[Subproject]) -> None:
        super().__init__()
        self.facts = facts
        self.subprojects = subprojects  # The first is that of the tree's root.
        #: Those that can change the numbers. The engine weighs them before it runs project checks.
        self.guesses: list[Guess] = []
        self.options = options
        self.by_module: dict[ParsedModule, File] = {}
        self.followed_loads: set[ast.Call] = set()  # The calls that load only files of the project.

    def __iter__(self) -> Iterator[File]:
        return iter(self.by_module.values())

    def set_eras(self, eras: Mapping[Path, Era]) -> None:
        for file in self:
            file.era = eras[file.module.path]
            file.set_chainer(file.era.chainer.version)
        if len({file.chainer for file in self}) > 1:
            for file in self:
                file.forget_references()

    @functools.cached_property
    def pins(self) -> list[Pin]:
        """The bounds on Chainer's version in the packaging, Docker and CI files of the tree."""
        declared = [pin for project in self.subprojects for pin in project.pins]
        return declared + pins_of_ci(self.subprojects[0].folder)

    def calls(self, *names: str) -> list[Call]:
        return self.ask(_all_calls).select(names)

    def attributes(self, *names: str) -> list[tuple[File, ast.Attribute]]:
        if names not in self._answers:
            self._answers[names] = [
                (file, node) for file in self for node in file.attributes(*names)
            ]
        return self._answers[names]

    def held(self, test: Callable[[Value], bool]) -> Values:
        """Every such value in the project. It tests them all, so keep the result with `ask`."""
        return frozenset(filter(test, self.ask(_all_values)))

    def has_attribute(self, *names: str) -> bool:
        """Whether any file reads or writes `anything.name`."""
        return bool(self.attributes(*names))


def _all_calls(files: Files) -> Index[Call]:
    homes = defaultdict(list)
    for file in files:
        for name in file._calls.names:
            homes[name].append(file)
    return Index(homes, lambda name, found: [call for file in found for call in file._calls[name]])


def _all_values(files: Files) -> Values:
    return NOTHING.union(*[file._held for file in files])


def _imported_names(files: Files) -> set[tuple[object, str]]:
    """Each module of the project, with each name that another may take from it."""
    found: set[tuple[object, str]] = set()
    every_module = files.held(lambda value: type(value) is Module)
    for file in files:
        modules = file.holding_any(every_module)
        for node in modules:  # A module that is handed on may be searched for any name.
            if getattr(file.parent(node), "attr", "__dict__") == "__dict__":
                homes = (it.parsed for it in file.values(node) if type(it) is Module and it.parsed)
                found.update((home, name) for home in homes for name in home.scope.imported)
        uses: list[tuple[Any, str]] = [(n, getattr(file.parent(n), "attr", "")) for n in modules]
        uses += [(node, alias.name) for node in file.nodes(ast.ImportFrom) for alias in node.names]
        for node, name in uses:
            found.update((each.parsed, name) for each in file.values(node) if type(each) is Module)
        for each in files.facts.flow.read(file.module.scope, STARS):
            if type(each) is Module:
                found.update((each.parsed, name) for name in file.module.names)
    return found
