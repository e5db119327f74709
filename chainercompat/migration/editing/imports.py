"""Adds, moves and drops imports."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

from chainercompat.migration.editing.code import Part
from chainercompat.migration.editing.edits import Edit, EditImport, MoveImport, ReplaceStatement
from chainercompat.migration.editing.source import Source, first_line
from chainercompat.migration.editing.spelling import NewImport
from chainercompat.migration.inference.externals import FOREIGN_PACKAGES
from chainercompat.migration.inference.scopes import bound_name, parent_of

_THIRD_PARTY = frozenset(
    {"PIL", "chainer", "chainercompat", "cupy", "cv2", "gym", "h5py", "matplotlib", "numpy"}
    | {"pandas", "scipy", "six", "skimage", "sklearn", "tqdm", "yaml"}
)
_STANDARD = (FOREIGN_PACKAGES - _THIRD_PARTY) | {"collections", "copy", "functools", "pickle"}


def import_edits(
    moves: Iterable[MoveImport], new_imports: list[NewImport], edited: set[ast.AST], source: Source
) -> Iterator[Edit]:
    """Those of `new_imports` that join a list of the file's are taken out of it."""
    by_statement: dict[ast.Import | ast.ImportFrom, dict[ast.alias, str | None]] = defaultdict(dict)
    for move in moves:
        by_statement[parent_of(move.node)].setdefault(move.node, move.path)
    for statement in source.module.tree.body if new_imports else ():
        if isinstance(statement, ast.ImportFrom) and statement not in edited:
            by_statement.setdefault(statement, {})
    for statement, paths in sorted(by_statement.items(), key=lambda item: item[0].lineno):
        kept = [alias for alias in statement.names if alias not in paths]
        added = _take_joining(new_imports, statement, kept, source)
        moved = _statements(statement, {alias: path for alias, path in paths.items() if path})
        if kept and (paths or added):
            yield EditImport(statement, list(paths), added)
        if moved or not kept:
            itself = [cast(Part, statement)] if kept else []
            yield ReplaceStatement(statement, [*itself, *moved])


def _take_joining(
    new_imports: list[NewImport], statement: ast.stmt, kept: list[ast.alias], source: Source
) -> list[str]:
    """The new names for a plain `from a import b, c`, as far as its line has room."""
    if not isinstance(statement, ast.ImportFrom) or len(kept) < 2:
        return []
    is_plain = source.lines[statement.lineno - 1] == ast.unparse(statement)
    if not is_plain or any(alias.asname for alias in kept):
        return []
    head = f"from {_imported(statement)} import "
    line, added = head + ", ".join(alias.name for alias in kept), []
    for new in list(new_imports):
        longer = f"{line}, {new.name}"
        has_room = len(longer) <= (source.line_limit or len(longer))
        if new.statement == head + new.name and statement.lineno < new.first_use and has_room:
            line = longer
            added.append(new.name)
            new_imports.remove(new)
    return added


def _statements(old: ast.Import | ast.ImportFrom, paths: dict[ast.alias, str]) -> list[str]:
    statements, names = [], defaultdict(list)
    for alias in filter(paths.__contains__, old.names):
        path, local = paths[alias], bound_name(alias)
        package, _, last = path.rpartition(".")
        if alias.name == "*":
            names[path].append("*")
        elif path.startswith("."):
            names[package or "."].append(_bound_as(last, local))
        elif isinstance(old, ast.Import) and not alias.asname and path.split(".")[0] == local:
            statements.append(f"import {path}")
        elif not package or (isinstance(old, ast.Import) and last != local):
            statements.append(f"import {_bound_as(path, local)}")
        else:
            names[package].append(_bound_as(last, local))
    return statements + [f"from {name} import {', '.join(each)}" for name, each in names.items()]


def _bound_as(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"


def place_imports(new_imports: Iterable[NewImport], tree: ast.Module) -> dict[int, list[str]]:
    """The new lines to put before each line of the source."""
    lines: dict[int, list[str]] = defaultdict(list)
    bare: set[int] = set()
    for new in sorted(new_imports, key=lambda new: (_group(new.module), new.module)):
        earlier = [each for each in tree.body if (each.end_lineno or 0) < new.first_use]
        line = _place(new.module, [each for each in earlier if _imported(each)])
        if line is None:
            bare.add(line := _top(tree))
        package, _, name = new.statement.rpartition(" import ")
        if package and lines[line] and lines[line][-1].startswith(f"{package} import "):
            lines[line][-1] += f", {name}"
        else:
            lines[line].append(new.statement)
    for line in bare:
        lines[line].append("")
    return lines


def _place(module: str, imports: list[ast.stmt]) -> int | None:
    """Among the imports of its own group, in alphabetical order as far as they keep it."""
    group = _group(module)
    own = [each for each in imports if _group(_imported(each)) == group]
    if module.startswith("chainer"):
        own = [each for each in imports if _imported(each).startswith("chainer")] or own
    before = [each for each in own if _imported(each) < module]
    if before:
        return (before[-1].end_lineno or 0) + 1
    if own:
        return own[0].lineno
    ordinary = [each for each in imports if _imported(each) != "__future__"]
    if ordinary and group == 0:
        return ordinary[0].lineno
    return (imports[-1].end_lineno or 0) + 1 if imports else None


def _top(tree: ast.Module) -> int:
    return first_line(tree.body[ast.get_docstring(tree, clean=False) is not None])


def _group(module: str) -> int:
    package = module.partition(".")[0]
    return 0 if package in _STANDARD else 1 if package in _THIRD_PARTY else 2


def _imported(statement: ast.stmt) -> str:
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return statement.names[0].name if isinstance(statement, ast.Import) else ""
