"""Binds the names of one scope: by assignment, by iteration, and by what a test shows."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from typing import Any

from chainercompat.migration.inference.containers import collection
from chainercompat.migration.inference.environment import Environment
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.kinds import ARRAY, VARIABLE
from chainercompat.migration.inference.project_state import ProjectState
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import (
    NOTHING,
    UNKNOWN,
    Key,
    Values,
    elements,
    inferred,
    union,
)

_INSTANCE_OF = {"chainer.Variable": VARIABLE, "numpy.ndarray": ARRAY}


class Binder(ABC):
    def __init__(self, state: ProjectState, scope: Scope) -> None:
        self.state = state
        self.flow = state.flow
        self.scope = scope
        self.environment = Environment()
        self.locals = self.environment.names
        # Without `global` and `nonlocal`, nothing else can assign them.
        self._plain_locals = {} if scope.module.shared_names else self.locals
        self.unresolved = state.unresolved

    @abstractmethod
    def evaluate(self, node: Any) -> Values: ...

    def note(self, node: Any, values: Values) -> None:
        node.inferred = values

    def or_unknown(self, node: ast.AST, values: Values) -> Values:
        """What a read found. If nothing turns up by the end, it runs again and gives UNKNOWN."""
        if not values or node in self.unresolved:
            if node in self.unresolved and self.unresolved[node] is None:
                return values | UNKNOWN.alone
            if values:
                del self.unresolved[node]
            else:
                self.unresolved[node] = self.flow.task
        return values

    def bind(self, name: str, values: Values) -> None:
        scope = self.scope
        if name in scope.outer_names:
            self.flow.write(scope.owner_of(name), name, values)
            self.flow.write(scope.owner_of(name), (name, "from within"), values)
            return
        self.environment.set(name, values)
        if scope.is_class:
            self.flow.write(self.state.classes[scope], name, values)
        elif scope.has_closures or scope.parent is None:
            self.flow.write(scope, name, values)

    def assign(self, target: Any, values: Values) -> None:
        flow = self.flow
        target.inferred = values
        if type(target) is ast.Name:
            self.bind(target.id, values)
        elif type(target) is ast.Attribute:
            for owner in self.evaluate(target.value):
                owner.store(flow, target.attr, values)
        elif isinstance(target, ast.Subscript):
            key = self._key(target.slice)
            for owner in self.evaluate(target.value):
                owner.store_item(flow, key, values)
        else:
            self._unpack(target, values)

    def _unpack(self, target: ast.Tuple | ast.List, values: Values) -> None:
        flow, count = self.flow, len(target.elts)
        has_star = any(isinstance(part, ast.Starred) for part in target.elts)
        fitting = [
            each for each in values if has_star or getattr(each, "slots", 0) in (0, None, count)
        ]
        for index, part in enumerate(target.elts):
            flow.node = part
            if isinstance(part, ast.Starred):
                self.assign(part.value, collection(flow, "list", elements(flow, values)))
                continue
            key = Key(UNKNOWN.alone, None if has_star else index)
            found = union([each.item(flow, key) for each in fitting])
            self.assign(part, self.or_unknown(part, found) if values else found)

    def iterate(self, loop: ast.For | ast.AsyncFor | ast.comprehension) -> Values:
        iterable = self.evaluate(loop.iter)
        self.flow.node = loop.iter
        return self.or_unknown(loop, elements(self.flow, iterable)) if iterable else NOTHING

    def narrow(self, test: ast.expr, holds: bool) -> None:
        """Learn from `isinstance(name, cls)` being true or false."""
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            self.narrow(test.operand, not holds)
        elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == holds:
            for operand in test.values:
                self.narrow(operand, holds)
        elif isinstance(test, ast.Call) and len(test.args) == 2:
            subject, classes = test.args
            is_check = isinstance(test.func, ast.Name) and test.func.id == "isinstance"
            if is_check and isinstance(subject, ast.Name) and subject.id in self.locals:
                self._narrow_name(subject.id, inferred(classes), holds)

    def _narrow_name(self, name: str, classes: Values, holds: bool) -> None:
        if not all(isinstance(cls, External) for cls in classes):
            return
        names = [cls.stock_name for cls in classes if isinstance(cls, External)]
        values = self.locals[name]
        if len(names) == 1 and names[0] in _INSTANCE_OF:
            matching = frozenset(value for value in values if value.is_a(*names))
            known = matching | _INSTANCE_OF[names[0]].alone
            self.environment.set(name, known if holds else values - matching)

    def _key(self, node: ast.expr) -> Key:
        values = self.evaluate(node)
        number = None
        if isinstance(node, ast.Constant) and type(node.value) is int:
            number = node.value
        return Key(values, number, isinstance(node, ast.Slice))
