"""Finds the units to give to libcst: the fewest whole lines that hold whole statements."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from chainercompat.migration.editing.edits import Edit, Wrap
from chainercompat.migration.editing.source import Source, first_line
from chainercompat.migration.inference.scopes import parent_of
from chainercompat.migration.sources.lexing import end_of_statement


class Unit(NamedTuple):
    first: int
    last: int


def unit_of_edit(edit: Edit, source: Source) -> Unit:
    if not isinstance(edit, Wrap):
        return unit_of(edit.node, source)
    start = _previous(edit.node, source) if edit.context is None else edit.node
    return Unit(unit_of(start, source).first, unit_of(edit.statements[-1], source).last)


def unit_of(node: Any, source: Source) -> Unit:
    end = 0
    while True:
        if isinstance(node, ast.stmt):
            end = max(end, source.end(node))
            is_elif = isinstance(node, ast.If) and source.text[source.start(node)] == "e"
            if source.begins_line(node) and not is_elif:
                break
        if (earlier := _previous(node, source)) is source.module.tree:
            break
        node = earlier
    return Unit(first_line(node), source.line_at(end_of_statement(source.text, end) - 1))


def _previous(node: Any, source: Source) -> Any:
    """The statement before this one in its block, or else what holds the node."""
    block = source.module.block_of(node) if isinstance(node, ast.stmt) else [node]
    return parent_of(node) if node is block[0] else block[block.index(node) - 1]


def merged(units: Iterable[Unit]) -> list[Unit]:
    found: list[Unit] = []
    for unit in sorted(units):
        if found and unit.first <= found[-1].last:
            found[-1] = Unit(found[-1].first, max(found[-1].last, unit.last))
        else:
            found.append(unit)
    return found
