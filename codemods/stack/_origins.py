"""Follows a name back to the expressions that it was given, within one file.

The project's analysis knows that something is an array. These rules need its dtype or its axes.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.rules import File
from chainercompat.migration.rules.variables import mentions


def origins(node: ast.expr, file: File) -> list[ast.AST]:
    """What `node` may stand for: expressions, or the loops that bind it.

    A name that may also come from elsewhere, as a parameter does, is among its own origins.
    """
    return list(_origins(node, file, set()))


def _origins(node: ast.expr, file: File, seen: set[ast.AST]) -> Iterator[ast.AST]:
    targets = mentions(node, file, ast.Store)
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
    owner = file.scope(node).owner_of(node.id) if isinstance(node, ast.Name) else None
    signature = getattr(owner.node, "args", None) if owner else None
    parts = ast.walk(signature) if signature else ()
    return any(isinstance(part, ast.arg) and part.arg == getattr(node, "id", "") for part in parts)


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
                method = file.parent(use)
                if getattr(method, "attr", None) == "append" and file.is_called(method):
                    pending += file.parent(method).args
