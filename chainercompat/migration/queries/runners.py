"""What an updater or evaluator runs, and whether that can tell v1's class from the stock one."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.models.training import (
    CONCAT_EXAMPLES,
    EVALUATOR,
    OPTIMIZER,
    UPDATER,
)
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.objects import defines, instances_in, owners_of, stock_class
from chainercompat.migration.queries.surroundings import consumer, is_in_isinstance
from chainercompat.migration.queries.syntax import method_name, short_name
from chainercompat.migration.rules.files import File, Files


class Risk(NamedTuple):
    change: str
    cure: str  # For those who want no shim.


@dataclass
class Runner:
    """One construction of the class, or a subclass with everything that derives from it."""

    project: Files
    objects: Values
    constructions: list[tuple[ast.Call, File]]
    classes: list[Class]

    def methods(self, *names: str) -> list[Scope]:
        return [
            cls.scope.module.scopes[node]
            for cls in self.classes
            for node in cls.scope.node.body
            if isinstance(node, ast.FunctionDef) and (not names or node.name in names)
        ]

    def calls_in(self, scopes: list[Scope] | set[Scope]) -> list[tuple[ast.Call, File]]:
        files = self.project.by_module
        return [(node, files[scope.module]) for scope in scopes for node in scope.calls]

    def model_code(self) -> set[Scope]:
        return self.project.facts.reachable(node for node, _ in self.constructions)

    def uses_stock(self, method: str) -> bool:
        """Whether the library's own `method` may run."""
        own = self.methods(method)
        if not self.classes or not self.classes[0].scope.binds(method):
            return True
        return any(method_name(n) == method for n, _ in self.calls_in(own))

    def device_risk(self) -> Risk | None:
        owners = self.project.ask(_device_owners)
        if UNKNOWN in owners or not owners.isdisjoint(self.objects):
            return Risk("`device` is a Device object now", "keep the number under another name")
        return None


def runner_at(node: ast.expr, name: str, file: File) -> Runner | None:
    parent, project = file.parent(node), file.project
    if file.is_called(node):
        return Runner(project, file.values(parent), [(parent, file)], [])
    if isinstance(parent, ast.Attribute):
        # `Base.__init__(self)` must go the way of the class that it stands in.
        parent = next((each for each in file.ancestors(node) if type(each) is ast.ClassDef), None)
    if isinstance(parent, ast.ClassDef):
        classes = [cls for cls in file.facts.classes if cls.scope.node is parent]
        classes += [c for c in file.facts.classes if classes and classes[0] in c.ancestors[1:]]
        objects = union(cls.instance.alone for cls in classes)
        return Runner(project, objects, list(_constructions(name, classes, project)), classes)
    return (
        None if not parent or is_in_isinstance(node, file) else Runner(project, frozenset(), [], [])
    )


def _constructions(
    name: str, classes: list[Class], project: Files
) -> Iterator[tuple[ast.Call, File]]:
    scopes = {cls.scope for cls in classes}
    for call in project.calls(name, *api.shim_names(short_name(name))):
        makes_one = not call.file.values(call.node.func).isdisjoint(classes)
        if makes_one or call.file.scope(call.node).parent in scopes:
            yield call.node, call.file


def _device_owners(project: Files) -> Values:
    """The updaters and evaluators that have their `device` used. UNKNOWN stands for any."""
    return union(
        instances_in(node.value, file, cls)
        for file, node in project.attributes("device")
        for cls in (UPDATER, EVALUATOR)
        if consumer(node, file) != CONCAT_EXAMPLES
    )


def counts_epochs(project: Files) -> bool:
    """Whether the program counts an optimizer's epochs itself, or looks at the count."""
    return project.has_attribute("new_epoch") or any(
        instances_in(node.value, file, OPTIMIZER) and not _is_updater(node.value)
        for file, node in project.attributes("epoch")
    )


def _is_updater(node: ast.expr) -> bool:
    """That is the attribute in which a Trainer keeps it."""
    return isinstance(node, ast.Attribute) and node.attr == "updater"


def has_iterator_without_epochs(project: Files) -> bool:
    given = owners_of(project, "is_new_epoch", context=ast.Store)
    return any(
        stock_class(each) == "chainer.dataset.Iterator"
        and each not in given
        and not defines(each, "is_new_epoch")
        for each in (cls.instance for cls in project.facts.classes)
    )
