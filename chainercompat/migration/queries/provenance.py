"""Which library made an object, where the analysis has no model of that library."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import (
    Located,
    origins,
    reaching_definitions,
    returned_values,
)
from chainercompat.migration.queries.parameters import passed_values
from chainercompat.migration.rules.files import File

_LOOPS = (ast.For, ast.comprehension)


def comes_from(node: ast.expr, file: File, *packages: str) -> bool:
    """Whether it is sure to be what one of these packages gave, or a part of that."""
    pending, seen, is_found = [Located(node, file)], set(), False
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        if name := each.file.name_of(each.node):
            if name.partition(".")[0] not in packages:
                return False
            is_found = True
        elif sources := sources_of(*each):
            pending += sources
        else:
            return False
    return is_found


def sources_of(node: ast.AST, file: File) -> list[Located]:
    """What it is, or is taken out of, one step back. Empty where the trail ends."""
    if isinstance(node, _LOOPS):
        return [Located(node.iter, file)]
    if isinstance(node, ast.Call):
        return [*filter(None, returned_values(node, file))] or [Located(node.func, file)]
    if not isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
        return []
    if (found := origins(node, file)) != [Located(node, file)]:
        return found
    if not isinstance(node, ast.Name):
        return [Located(node.value, file)]
    for definition, _ in reaching_definitions(node, file):
        if isinstance(definition, ast.arg):
            given = passed_values(definition, file)
            return [] if None in given else [*filter(None, given)]
        loops = (it for it in file.ancestors(definition) if isinstance(it, _LOOPS))
        if (loop := next(loops, None)) and file.contains(loop.target, definition):
            return [Located(loop, file)]
    return []
