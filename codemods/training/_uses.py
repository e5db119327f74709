"""Follows a new object one step, by the name that it is given."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.syntax import LOOPS
from chainercompat.migration.rules import File


def uses_of(node: ast.expr, file: File) -> list[ast.expr]:
    """Each read in this file of what `node` is assigned to; `node` itself if it is not assigned."""
    parent = file.parent(node)
    targets = parent.targets if isinstance(parent, ast.Assign) else []
    is_named = len(targets) == 1 and isinstance(targets[0], (ast.Name, ast.Attribute))
    return mentions(targets[0], file, ast.Load) if is_named else [node]


def is_in_loop(node: ast.AST, file: File) -> bool:
    return any(isinstance(each, LOOPS) for each in file.ancestors(node))
