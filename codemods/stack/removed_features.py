"""Report what has left a library with no exact successor.

Each is reported once in a file, with what to use in its place. An import of such a thing that the
file does not need is dropped.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.syntax import imported_path
from chainercompat.migration.rules import Applies, File, Fix, Manual, MoveImport, Results, Rule

from ._driver import MOVED, is_rewritten, rule_that_moves
from ._names import enclosing, package_still_needed, spelled_through
from ._package_versions import version_lookups
from ._rows import Removed
from ._source_loading import LOAD_SOURCE
from ._tables import ROWS

rule = Rule(
    before="import imp\nfound = imp.find_module(name)",
    after="import imp\nfound = imp.find_module(name)",
    applies=Applies.ALWAYS,
)

_REMOVED = {row.name: row for row in ROWS if isinstance(row, Removed)}
_PATTERNS = (*_REMOVED, *(f"{name}.*" for name in _REMOVED))


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    first_uses: dict[Removed, ast.AST] = {}
    uses = [node for node in file.references(*_PATTERNS) if _is_whole_name(node, file)]
    for node in sorted(uses, key=lambda node: node.lineno):
        row = _row_of(file.name_of(node) or "")
        if row and _mending_rule(node, file) is None and not is_guarded(node, file):
            first_uses.setdefault(row, node)
    for alias in file.nodes(ast.alias):
        path = imported_path(alias)
        row = _row_of(path)
        if (
            not row
            or not file.name_of(alias)
            or _moving_rule(enclosing(path, MOVED) or path, file)
            or is_guarded(alias, file)
        ):
            continue
        through_it = spelled_through(alias, uses)
        if not all(_is_mended_now(node, file) for node in through_it):
            continue
        if isinstance(file.parent(alias), ast.ImportFrom) and file.exports(bound_name(alias)):
            first_uses.setdefault(row, alias)
        else:
            edit = MoveImport(alias, package_still_needed(alias, through_it, file))
            yield Fix(alias, f"`{row.name}` was removed, and is not needed here", edit)
    for row, place in first_uses.items():
        yield Manual(place, f"`{row.name}` was removed; use {row.successor}")


def _row_of(name: str) -> Removed | None:
    return _REMOVED.get(enclosing(name, _REMOVED) or "")


def _is_whole_name(node: ast.expr, file: File) -> bool:
    """False for the `imp` of `imp.reload`."""
    parent = file.parent(node)
    return not (isinstance(parent, ast.Attribute) and file.name_of(parent))


def _moving_rule(name: str, file: File) -> str | None:
    moving = rule_that_moves(name)
    return None if file.plain and moving == "scipy-images" else moving


def _mending_rule(node: ast.expr, file: File) -> str | None:
    name = file.name_of(node) or ""
    is_lookup = file.is_called(node) and file.parent(node) in file.ask(version_lookups)
    if name == LOAD_SOURCE or is_lookup or is_rewritten(node, file):
        return "library-calls"
    return _moving_rule(name, file)


def _is_mended_now(node: ast.expr, file: File) -> bool:
    mending = _mending_rule(node, file)
    if mending is None or is_guarded(node, file) or file.directives.ignores(node, mending):
        return False
    return file.project.options.enables(mending)
