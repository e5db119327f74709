"""Follows a new object one step, by the name that it is given."""

from __future__ import annotations

import ast

from chainercompat.migration.rules import File
from chainercompat.migration.rules.nodes import LOOPS


def uses_of(node: ast.expr, file: File) -> list[ast.expr]:
    """Each read in this file of what `node` is assigned to; `node` itself if it is not assigned."""
    parent = file.parent(node)
    if not (isinstance(parent, ast.Assign) and len(parent.targets) == 1):
        return [node]
    (target,) = parent.targets
    if isinstance(target, ast.Attribute):
        return [each for each in file.attributes(target.attr) if isinstance(each.ctx, ast.Load)]
    if not isinstance(target, ast.Name):
        return [node]
    owner = file.scope(target).owner_of(target.id)
    return [
        each
        for each in file.nodes(ast.Name)
        if each.id == target.id
        and isinstance(each.ctx, ast.Load)
        and file.scope(each).owner_of(each.id) is owner
    ]


def is_in_loop(node: ast.AST, file: File) -> bool:
    return any(isinstance(each, LOOPS) for each in file.ancestors(node))
