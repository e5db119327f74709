"""The project's own functions and modules: who calls or imports them, and with what."""

from __future__ import annotations

import ast
from collections import defaultdict

from chainercompat.migration.inference.definitions import Function
from chainercompat.migration.inference.modules import Module
from chainercompat.migration.inference.namespaces import LOOK_ALIKE
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules.files import File, Files


def callers(project: Files) -> dict[Scope, list[tuple[ast.Call, File]]]:
    """The calls that may run each function, also as a callback."""
    found, reached = defaultdict(list), project.facts.flow.reached
    for file in project:
        for call in file.nodes(ast.Call):
            for target in reached.get(call, ()):
                if isinstance(target, Scope):
                    found[target].append((call, file))
    return found


def looked_up_calls(project: Files) -> list[tuple[ast.Call, File]]:
    """The calls of what was found at run time, which may be any class or function of Chainer's."""
    return [
        (file.parent(node), file)
        for file in project
        for node in file.holding_any(LOOK_ALIKE.alone)
        if file.is_called(node)
    ]


def is_called_from_outside(scope: Scope, project: Files) -> bool:
    """Whether code that is not in sight may call the function, as often as it likes."""
    function = project.facts.function(scope)
    return bool(function and (function.is_offered or not project.ask(callers)[scope]))


def argument_for(parameter: str, function: Function, call: ast.Call) -> ast.expr | None:
    """What the call passes for one of the function's positional parameters."""
    return argument(call, function.positional.index(parameter), parameter)


def parameter_uses(target: object, slot: int, project: Files) -> tuple[list[ast.Name], File] | None:
    """Where a call's target names the parameter in this slot; None unless it is the project's."""
    function = project.facts.function(target) if isinstance(target, Scope) else None
    if function is None or slot >= len(function.positional):
        return None
    home = project.by_module[function.scope.module]
    return home.names(function.positional[slot], function.scope.node), home


def is_method_of(scope: Scope, file: File, *classes: str) -> bool:
    """Whether it is a method of a subclass of one of these library classes."""
    function = file.facts.function(scope)
    return bool(function and function.owner and function.owner.instance.is_a(*classes))


def receiver_at(node: ast.AST, file: File) -> str | None:
    """What the method that the node is in calls `self`."""
    function = file.facts.function(file.scope(node))
    return function.receiver if function else None


def is_receiver(node: ast.AST, file: File) -> bool:
    """Whether it is the `self` of the method that it is in."""
    return isinstance(node, ast.Name) and node.id == receiver_at(node, file)


def function_name_at(node: ast.AST, file: File) -> str:
    """Empty at the top of the file, and in a lambda."""
    return getattr(file.scope(node).node, "name", "")


def importers(project: Files) -> dict[File, set[File]]:
    """The files that import each file."""
    found = defaultdict(set)
    for file in project:
        names = (alias.name for node in file.nodes(ast.Import) for alias in node.names)
        modules = {project.facts.finder.find(file.module, name) for name in names}
        modules.update(
            *map(file.values, file.nodes(ast.ImportFrom)), *map(file.values, file.nodes(ast.alias))
        )
        for module in modules:
            if isinstance(module, Module) and module.parsed:
                found[project.by_module[module.parsed]].add(file)
    return found
