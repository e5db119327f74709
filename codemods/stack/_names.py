"""Recognises and respells the names of libraries."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping

from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.syntax import imported_path
from chainercompat.migration.rules import (
    File,
    Files,
    Fix,
    MoveImport,
    Ref,
    Rename,
    Replace,
    Results,
)


def sibling(function: ast.expr, name: str) -> Rename | Replace:
    """Another function of NumPy in this one's place, still taken from `xp` if this one is."""
    if isinstance(function, ast.Attribute):
        return Rename(function, name)
    return Replace(function, Ref(f"numpy.{name}"))


def defined_functions(project: Files) -> set[str]:
    """A method of one of these names may be the project's own, whatever it is called on."""
    return {function.name for file in project for function in file.nodes(ast.FunctionDef)}


def imports(file: File, paths: Collection[str]) -> Iterator[tuple[ast.alias, str]]:
    """The imports of these modules and names, unless they are of the project's own modules."""
    for alias in file.nodes(ast.alias):
        path = imported_path(alias)
        if path in paths and file.name_of(alias) and not is_guarded(alias, file):
            yield alias, path


def respell(file: File, moves: Mapping[str, str]) -> Results:
    """Give each name in `moves` its new spelling, in imports and in uses."""
    for alias, old in imports(file, moves):
        is_builtin = moves[old] == f"builtins.{alias.asname or alias.name}"
        yield Fix(alias, moved(old, moves), MoveImport(alias, None if is_builtin else moves[old]))
    for node in file.references(*moves):
        old = file.name_of(node) or ""
        (old_home, _, _), (new_home, _, new) = old.rpartition("."), moves[old].rpartition(".")
        if isinstance(node, ast.Name):  # Only a star import has no alias to move.
            if not file.scope(node).owner_of(node.id) and node.id != new:
                yield Fix(node, moved(old, moves), Replace(node, Ref(moves[old])))
        elif isinstance(node, ast.Attribute) and not is_guarded(node, file):
            edit = Rename(node, new) if old_home == new_home else Replace(node, Ref(moves[old]))
            yield Fix(node, moved(old, moves), edit)


def moved(old: str, moves: Mapping[str, str]) -> str:
    return f"`{old}` is now `{moves[old].removeprefix('builtins.')}`"
