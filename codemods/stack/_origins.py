"""Follows a name back to the expressions that it was given, within one file.

The project's analysis knows that something is an array. These rules need its dtype or its axes.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.scopes import parameters_of
from chainercompat.migration.queries.surroundings import method_call
from chainercompat.migration.queries.variables import mentions
from chainercompat.migration.rules import File

# Beyond this a name could be anything, and following it would take cubic time.
_MOST_WRITES = 40


def origins(node: ast.expr, file: File) -> list[ast.AST]:
    """What `node` may stand for: expressions, or the loops that bind it.

    A name that may also come from elsewhere, as a parameter does, is among its own origins.
    """
    known = file.ask(_known_origins)
    if node not in known:
        known[node] = list(_origins(node, file, set()))
    return known[node]


def _known_origins(file: File) -> dict[ast.expr, list[ast.AST]]:
    """Filled by `origins`, one node at a time."""
    return {}


def _origins(node: ast.expr, file: File, seen: set[ast.AST]) -> Iterator[ast.AST]:
    targets = mentions(node, file, ast.Store)
    if len(seen) + len(targets) > _MOST_WRITES:
        targets = []
    if not targets or _is_parameter(node, file):
        yield node
    for target in targets:
        if target in seen:
            continue
        seen.add(target)
        binder = file.parent(target)
        if isinstance(binder, (ast.Assign, ast.AnnAssign)) and binder.value:
            yield from _origins(binder.value, file, seen)
        elif isinstance(binder, ast.withitem):
            yield binder.context_expr
        elif isinstance(binder, (ast.For, ast.comprehension)):
            yield binder
        else:
            yield node


def _is_parameter(node: ast.expr, file: File) -> bool:
    if not isinstance(node, ast.Name):
        return False
    owner = file.scope(node).owner_of(node.id)
    is_function = owner and owner.parent and not owner.is_class
    parameters = parameters_of(owner.node) if owner and is_function else ()
    return any(parameter.arg == node.id for parameter in parameters)


def ingredients(node: ast.expr, file: File) -> Iterator[ast.AST]:
    """Every node of every expression that may have gone into `node`, appended ones included."""
    pending: list[ast.AST] = [node]
    seen: set[ast.AST] = set()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        yield part
        pending += ast.iter_child_nodes(part)
        if isinstance(part, (ast.Name, ast.Attribute)):
            pending += (getattr(origin, "iter", origin) for origin in origins(part, file))
            for use in mentions(part, file, ast.Load):
                if call := method_call(use, file, "append"):
                    pending += call.args
