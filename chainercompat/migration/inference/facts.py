"""Runs the analysis over a project, and answers questions about the result."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Sequence
from pathlib import Path

from chainercompat.migration.inference import models  # noqa: F401  (registers the models)
from chainercompat.migration.inference.definitions import Class, Function
from chainercompat.migration.inference.modules import ModuleFinder, share_names
from chainercompat.migration.inference.packaging import offered_modules
from chainercompat.migration.inference.project_state import ProjectState
from chainercompat.migration.inference.scopes import ParsedModule, Scope
from chainercompat.migration.inference.solver import Target
from chainercompat.migration.inference.statements import interpret
from chainercompat.migration.inference.values import UNKNOWN, Flow, Values, attribute, elements
from chainercompat.migration.inference.widening import widen


class Facts:
    def __init__(
        self,
        modules: Sequence[ParsedModule],
        root: Path,
        sharing: Iterable[tuple[Path, Path]] = (),
        loaded: Iterable[Path] = (),
    ) -> None:
        """Each pair in `sharing` is a file and one that it runs in its own namespace.

        The calls into a file that is `loaded` by its path are out of sight, as a library's are.
        """
        self.flow = Flow(widen, lambda scope, causes: interpret(self._state, scope, causes))
        self.finder = ModuleFinder(modules, root)
        self._state = ProjectState(self.flow, self.finder, modules)
        self._targets: dict[Values, set[Target]] = {}
        self._callees: dict[Scope, set[Scope]] = {}
        by_path = {module.path: module for module in modules}
        for first, second in sharing:
            share_names(self.flow, by_path[first], by_path[second])
            share_names(self.flow, by_path[second], by_path[first])
        for module in modules:
            self.flow.schedule(module.scope)
        self.offered = offered_modules(modules, self.finder)
        self._solve(self.offered | {by_path[path] for path in loaded})
        while self._state.memos:
            self._state.memos.pop().statement.memo = None
        self.flow.finish()

    def _solve(self, offered: set[ParsedModule]) -> None:
        state, flow = self._state, self.flow
        flow.solve()
        # What the project never calls, or offers as a library, its users may call with anything.
        for function in list(state.functions.values()):
            function.is_offered = _is_public(function.scope) and function.scope.module in offered
            if function.is_offered or not function.is_called:
                function.escape(flow)
        flow.solve()
        # What is still not found comes from code that we cannot see.
        while waiting := [(node, task) for node, task in state.unresolved.items() if task]:
            for node, task in waiting:
                state.unresolved[node] = None
                flow.schedule(task)
            flow.solve()

    def values(self, node: ast.AST) -> Values:
        """What an expression may be. Also of an import's alias, a `def` and a `class`."""
        return getattr(node, "inferred", None) or UNKNOWN.alone

    def attribute(self, values: Values, name: str) -> Values:
        return attribute(self.flow, values, name) or UNKNOWN.alone

    def elements(self, values: Values) -> Values:
        return elements(self.flow, values) or UNKNOWN.alone

    def targets(self, call: ast.Call) -> set[Target]:
        """What the call runs first."""
        callees = getattr(call.func, "inferred", None) or UNKNOWN.alone
        if callees not in self._targets:
            self._targets[callees] = {each for v in callees for each in v.targets(self.flow)}
        return self._targets[callees]

    def reached(self, node: ast.AST) -> set[Target]:
        """Its targets, and what those call back: a Classifier's predictor, a `map`'s function."""
        return set(self.flow.reached.get(node, ()))

    def reachable(self, calls: Iterable[ast.Call]) -> set[Scope]:
        """Every function of the project that may run during these calls."""
        found: set[Scope] = set()
        fresh = self._functions_reached(calls)
        while fresh:
            found |= fresh
            for scope in fresh - self._callees.keys():
                self._callees[scope] = self._functions_reached(scope.calls)
            fresh = set().union(*map(self._callees.__getitem__, fresh)) - found
        return found

    def _functions_reached(self, calls: Iterable[ast.Call]) -> set[Scope]:
        reached = self.flow.reached
        return {each for call in calls for each in reached.get(call, ()) if type(each) is Scope}

    def function(self, scope: Scope) -> Function | None:
        return self._state.functions.get(scope)

    @functools.cached_property
    def classes(self) -> list[Class]:
        return list(self._state.classes.values())

    @functools.cached_property
    def class_members(self) -> set[str]:
        """Every name that the body of some class binds."""
        return {name for cls in self.classes for name in (*cls.scope.assigned, *cls.scope.imported)}


def _is_public(scope: Scope) -> bool:
    """A function of a module, or a method of one of its classes, that is not named as private."""
    name = getattr(scope.node, "name", "_")
    if name.startswith("_") and name not in ("__init__", "__call__"):
        return False
    outer = scope.parent
    return outer is not None and (outer.parent is None or (outer.is_class and _is_public(outer)))
