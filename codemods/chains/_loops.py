"""Whether the turns of a `for` loop depend on one another."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.surroundings import is_searched, member_taken
from chainercompat.migration.queries.syntax import names_in, start_of
from chainercompat.migration.queries.variables import (
    comprehension_of,
    mentions,
    same,
    spelled_alike,
)
from chainercompat.migration.rules import File

_PLACES = (ast.Name, ast.Attribute, ast.Subscript)
_EXITS = (ast.Break, ast.Return, ast.Yield, ast.YieldFrom)
_SEQUENCES = ("builtins.list", "builtins.tuple", "builtins.str")


def carries_state(loop: ast.For, file: File) -> bool:
    """Whether a turn can end the loop, or leave something that a later turn or statement reads."""
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    if any(isinstance(node, _EXITS) or _concatenates(node, file) for node in nodes):
        return True
    places = sorted((node for node in nodes if isinstance(node, _PLACES)), key=start_of)
    local = names_in(loop.target)
    operators: dict[str, type] = {}
    for store in (place for place in places if isinstance(place.ctx, ast.Store)):
        parent, text = file.parent(store), ast.unparse(store)
        if names_in(store) & local or _is_comprehended(store, file):
            continue
        reads = [p for p in places if isinstance(p.ctx, ast.Load) and same(p, store, file)]
        if isinstance(parent, ast.AugAssign):
            # A total is the same in any order, as long as the loop does not look at it.
            if reads or operators.setdefault(text, type(parent.op)) is not type(parent.op):
                return True
        elif not isinstance(store, ast.Name) or (reads and reads[0].lineno <= store.lineno):
            return True
        else:
            local.add(text)
    return any(_is_read_after(name, loop, file) for name in local)


def fills_walked_table(block: ast.AST, file: File) -> bool:
    """Whether the block puts keys in a dict that may show, later on, in which order they came."""
    if file.is_python2 and not file.calls("collections.OrderedDict"):
        return False
    return any(
        isinstance(item.ctx, ast.Store)
        and any(value.is_a("builtins.dict") for value in file.values(item.value))
        and not _is_only_looked_up(item.value, file)
        for item in file.within(block, ast.Subscript)
    )


def _is_only_looked_up(table: ast.expr, file: File) -> bool:
    if isinstance(table, ast.Attribute):
        uses: list[tuple[File, ast.expr]] = [*file.project.attributes(table.attr)]
    elif mentions(table, file, ast.Store):
        uses = [(file, use) for use in mentions(table, file, ast.Load)]
    else:  # A parameter or an import, whose other uses are out of sight.
        return False
    return all(
        isinstance(home.parent(use), ast.Subscript)
        or isinstance(getattr(use, "ctx", None), ast.Store)
        or member_taken(use, home) == "get"
        or is_searched(use, home)
        for home, use in uses
    )


def keeps_count(function: Scope, file: File) -> bool:
    """Whether a call moves on something that the next call reads, as `self.offset += n` does."""
    counters = [each.target for each in file.within(function.node, ast.AugAssign)]
    return bool(function.outer_names) or any(
        isinstance(use.ctx, ast.Load)
        for counter in counters
        if any(name == "self" or not function.binds(name) for name in names_in(counter))
        for use in spelled_alike(counter, function.node, file)
    )


def _concatenates(node: ast.AST, file: File) -> bool:
    addends = file.values(node.value) if isinstance(node, ast.AugAssign) else ()
    return any(value.is_a(*_SEQUENCES) for value in addends)


def _is_read_after(name: str, loop: ast.For, file: File) -> bool:
    scope = file.scope(loop)
    later = [
        node
        for node in file.names(name)
        if node.lineno > (loop.end_lineno or 0)
        and file.scope(node) is scope
        and not _is_comprehended(node, file)
    ]
    return bool(later) and isinstance(min(later, key=start_of).ctx, ast.Load)


def _is_comprehended(node: ast.expr, file: File) -> bool:
    return isinstance(node, ast.Name) and comprehension_of(node, file) is not None
