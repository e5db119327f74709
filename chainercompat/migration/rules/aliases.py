"""Tells a name that imports lead to from one that another module has assigned."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.modules import STARS, Module
from chainercompat.migration.inference.scopes import ParsedModule, Scope, bound_name, parent_of
from chainercompat.migration.inference.values import NOTHING, Values


def assigning_modules(node: ast.AST, module: ParsedModule, facts: Facts) -> list[ParsedModule]:
    """For `Norm` or `layers.Norm`, the module that says `Norm = ..`, if there is one."""
    if isinstance(node, ast.Name):
        scope = module.scope_of(node).owner_of(node.id) or module.scope
        return list(_through_imports(scope, node.id, facts, set()))
    if isinstance(node, ast.alias):
        return list(_through_imports(module.scope_of(node), bound_name(node), facts, set()))
    assert isinstance(node, ast.Attribute)
    owners = getattr(node.value, "inferred", NOTHING)
    classes = [each.scope.module for each in owners if isinstance(each, Class)]
    return [*classes, *_in_modules(owners, node.attr, facts, set())]


def _through_imports(
    scope: Scope, name: str, facts: Facts, seen: set[tuple[ParsedModule, str]]
) -> Iterator[ParsedModule]:
    for alias in scope.imported.get(name, ()):
        sources = getattr(parent_of(alias), "inferred", NOTHING)
        yield from _in_modules(sources, alias.name, facts, seen)
    if "*" in scope.imported and not scope.binds(name):
        yield from _in_modules(facts.flow.read(scope, STARS), name, facts, seen)


def _in_modules(
    values: Values, name: str, facts: Facts, seen: set[tuple[ParsedModule, str]]
) -> Iterator[ParsedModule]:
    for value in values:
        if type(value) is Module and value.parsed and (value.parsed, name) not in seen:
            seen.add((value.parsed, name))
            if name in value.parsed.scope.assigned:
                yield value.parsed
            else:
                yield from _through_imports(value.parsed.scope, name, facts, seen)
