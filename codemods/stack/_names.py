"""Recognises and respells the names of libraries."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping

from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.syntax import imported_path, root_of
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
    references = file.references(*moves)
    wholes = set(references)
    uses = [node for node in references if not _is_part_of(wholes, node, file)]
    for alias in file.nodes(ast.alias):
        old = enclosing(imported_path(alias), moves)
        if old and file.name_of(alias) and not is_guarded(alias, file):
            path = _new_import(alias, old, moves[old], uses, file)
            yield Fix(alias, moved(old, moves), MoveImport(alias, path))
    for node in uses:
        old = file.name_of(node) or ""
        (old_home, _, _), (new_home, _, new) = old.rpartition("."), moves[old].rpartition(".")
        if isinstance(node, ast.Name):  # Only a star import has no alias to move.
            if not file.scope(node).owner_of(node.id) and node.id != new:
                yield Fix(node, moved(old, moves), Replace(node, Ref(moves[old])))
        elif isinstance(node, ast.Attribute) and not is_guarded(node, file):
            edit = Rename(node, new) if old_home == new_home else Replace(node, Ref(moves[old]))
            yield Fix(node, moved(old, moves), edit)


def _is_part_of(wholes: Collection[ast.expr], node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    return isinstance(parent, ast.Attribute) and parent in wholes


def _new_import(
    alias: ast.alias, old: str, new: str, respelled: list[ast.expr], file: File
) -> str | None:
    """`old` is what the alias imports, or a module that holds it."""
    path = new + imported_path(alias).removeprefix(old)
    if path == f"builtins.{alias.asname or alias.name}":
        return None
    if _binds_a_package(alias) and path.partition(".")[0] != bound_name(alias):
        return package_still_needed(alias, spelled_through(alias, respelled), file)
    return path


def enclosing(name: str, known: Collection[str]) -> str | None:
    """The name itself if it is known, or else the nearest known module that holds it."""
    while name and name not in known:
        name = name.rpartition(".")[0]
    return name or None


def spelled_through(alias: ast.alias, uses: list[ast.expr]) -> list[ast.expr]:
    """Those that begin with the name which this import binds."""
    return [node for node in uses if getattr(root_of(node), "id", None) == bound_name(alias)]


def _binds_a_package(alias: ast.alias) -> bool:
    return "." in alias.name and not alias.asname


def package_still_needed(alias: ast.alias, mended: list[ast.expr], file: File) -> str | None:
    """`import sklearn.grid_search` also binds `sklearn`, unless an earlier import does."""
    package = bound_name(alias)
    is_first = _binds_a_package(alias) and alias in file.scope(alias).imported.get(package, [])[:1]
    return package if is_first and len(file.names(package)) > len(mended) else None


def moved(old: str, moves: Mapping[str, str]) -> str:
    return f"`{old}` is now `{moves[old].removeprefix('builtins.')}`"
