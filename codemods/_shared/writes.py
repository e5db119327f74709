"""Looks back from a read to the expressions that gave it its value."""

from __future__ import annotations

import ast
from typing import Any

from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.variables import same
from chainercompat.migration.rules import File

Located = tuple[Any, File]


def results(call: ast.Call, file: File) -> list[Located | None]:
    """What the project's functions return to this call. None stands for anything else."""
    found: list[Located | None] = []
    for target in file.facts.targets(call):
        if not isinstance(target, Scope):
            return [None]
        home = file.project.by_module[target.module]
        inside = home.within(target.node, ast.Return)
        returns = [each.value for each in inside if home.scope(each) is target]
        found += [(value, home) if value else None for value in returns] or [None]
    return found or [None]


def written(target: ast.expr, file: File) -> list[Located | None]:
    """What may be assigned, or added, to a target. None stands for what cannot be seen."""
    parent = file.parent(target)
    if isinstance(parent, (ast.Assign, ast.AugAssign)):
        return [(parent.value, file)]
    if not isinstance(parent, ast.Tuple) or not isinstance(file.parent(parent), ast.Assign):
        return [None]
    value, index = file.parent(parent).value, parent.elts.index(target)
    rows = results(value, file) if isinstance(value, ast.Call) else [(value, file)]
    return [
        (row[0].elts[index], row[1])
        if row and isinstance(row[0], ast.Tuple) and len(row[0].elts) == len(parent.elts)
        else None
        for row in rows
    ]


def only_write_that_reaches(read: ast.Name, names: list[ast.Name], file: File) -> ast.Name | None:
    """The assignment above the read, in a block around it, unless a loop brings in another."""
    writes = [name for name in names if isinstance(name.ctx, ast.Store)]
    earlier = [name for name in names[: names.index(read)] if isinstance(name.ctx, ast.Store)]
    if not earlier or read.id in file.module.shared_names:
        return None
    statement, around = file.statement(earlier[-1]), set(file.ancestors(read))
    if not isinstance(statement, ast.Assign) or file.scope(statement) is not file.scope(read):
        return None
    if around.isdisjoint(file.module.block_of(statement)):
        return None
    loops = {it for it in around if isinstance(it, (ast.For, ast.While))}
    loops -= set(file.ancestors(statement))
    return None if any(loops.intersection(file.ancestors(it)) for it in writes) else earlier[-1]


def just_stored(node: ast.expr, file: File) -> ast.expr | None:
    """The `value` of a `data["x"] = value` on the line above `data["x"] /= 255`."""
    statement = file.parent(node)
    if not isinstance(statement, ast.AugAssign):
        return None
    block = file.module.block_of(statement)
    previous = block[max(block.index(statement) - 1, 0)]
    if isinstance(previous, ast.Assign) and same(previous.targets[0], node, file):
        return previous.value
    return None
