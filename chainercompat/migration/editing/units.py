"""Finds the units to give to libcst: the fewest whole lines that hold statements, or a header."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from chainercompat.migration.editing.edits import Edit, Insert, ReplaceStatement, Wrap
from chainercompat.migration.editing.source import Source, first_line
from chainercompat.migration.inference.scopes import parent_of
from chainercompat.migration.sources.lexing import end_of_statement


class Unit(NamedTuple):
    first: int
    last: int
    is_header: bool = False  # Of a compound statement, without its block.


def unit_of_edit(edit: Edit, source: Source) -> Unit:
    if not isinstance(edit, Wrap):
        is_whole = not edit.before if isinstance(edit, Insert) else type(edit) is ReplaceStatement
        return unit_of(edit.node, source, is_whole)
    start = _previous(edit.node, source) if edit.context is None else edit.node
    last = unit_of(edit.statements[-1], source, is_whole=True).last
    return Unit(unit_of(start, source).first, last)


def unit_of(node: Any, source: Source, is_whole: bool = False) -> Unit:
    start = last = statement = source.module.statement_of(node)
    while not _opens_unit(start, source) and start is not source.module.tree.body[0]:
        start = _previous(start, source)
        last = max(last, start, key=source.end) if isinstance(start, ast.stmt) else last
    is_header = not is_whole and start is statement and _has_separable_header(start, source)
    end = end_of_statement(source.text, source.start(start) if is_header else source.end(last))
    return Unit(first_line(start), source.line_at(end - 1), is_header)


def _has_separable_header(statement: Any, source: Source) -> bool:
    """It needs no further clause, and its block has lines of its own."""
    is_complete = hasattr(statement, "body") and not hasattr(statement, "handlers")
    return is_complete and source.begins_line(statement.body[0])


def _opens_unit(node: ast.AST, source: Source) -> bool:
    is_elif = isinstance(node, ast.If) and source.text.startswith("elif", source.start(node))
    return isinstance(node, ast.stmt) and source.begins_line(node) and not is_elif


def _previous(node: Any, source: Source) -> Any:
    """The statement before this one in its block, or else what holds the node."""
    block = source.module.block_of(node) if isinstance(node, ast.stmt) else [node]
    return parent_of(node) if node is block[0] else block[block.index(node) - 1]


def merged(units: Iterable[Unit]) -> list[Unit]:
    found: list[Unit] = []
    for unit in sorted(units):
        if found and unit.first <= found[-1].last:
            longer = max(found[-1], unit, key=lambda each: each.last)
            found[-1] = longer._replace(first=found[-1].first)
        else:
            found.append(unit)
    return found
