"""Where an initializer ends up."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration import api
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import Value
from chainercompat.migration.queries.surroundings import call_taking
from chainercompat.migration.rules import File, Files

_CLASSES = ("chainer.initializers.*", f"{api.SHIM_PACKAGE}.*")
# Expressions and statements that only hand a value on, to a place where we meet it again.
_CARRIERS = (ast.Assign, ast.Return, ast.IfExp, ast.BoolOp, ast.Compare, ast.If, ast.arguments)


def is_only_given_to(node: ast.Call, file: File, classes: frozenset[str]) -> bool:
    """Whether the initializer that `node` makes is used, and only by these links' constructors."""
    receivers = file.project.ask(_receivers)
    found = {name for value in file.values(node) for name in receivers.get(value, {None})}
    return bool(found) and found <= classes


def _receivers(project: Files) -> dict[Value, set[str | None]]:
    """For each initializer, what it is passed to. None stands for any other use."""
    found: dict[Value, set[str | None]] = {}
    built = {value for each in project.calls(*_CLASSES) for value in each.file.values(each.node)}
    made = frozenset(value for value in built if value.is_a("chainer.Initializer"))
    for file in project:
        for node in file.holding_any(made):
            for value in made.intersection(file.values(node)):
                found.setdefault(value, set()).update(_uses(node, file))
    return found


def _uses(node: ast.AST, file: File) -> Iterator[str | None]:
    parent = file.parent(node)
    if call := call_taking(node, file):
        for target in file.facts.targets(call):
            if not isinstance(target, Scope):
                yield target and api.stock_name(target)
            elif target.node.args.vararg or target.node.args.kwarg:
                yield None
    elif not isinstance(parent, _CARRIERS) or _stores_in_container(parent):
        yield None


def _stores_in_container(node: ast.AST) -> bool:
    return any(isinstance(target, ast.Subscript) for target in getattr(node, "targets", ()))
