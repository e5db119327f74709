"""Adds, moves and drops imports."""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from chainercompat.migration.editing.edits import Edit, Insert, MoveImport, ReplaceStatement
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
    lists = {each for each in source.module.tree.body if isinstance(each, ast.ImportFrom)}
    for statement in sorted({*by_statement, *lists} - edited, key=source.start):
        paths = by_statement[statement]
        kept = [alias for alias in statement.names if alias not in paths]
        moved = _statements(statement, {alias: path for alias, path in paths.items() if path})
        if joined := new_imports and _joined(new_imports, statement, kept, source):
            yield ReplaceStatement(statement, [joined, *moved])
        elif kept:
            yield from (MoveImport(alias, None) for alias in paths)
            yield from (Insert(statement, text) for text in moved)
        else:
            yield ReplaceStatement(statement, moved)


def _joined(
    new_imports: list[NewImport], statement: ast.stmt, kept: list[ast.alias], source: Source
) -> str | None:
    """A plain `from a import b, c` with the new names, if any, that its line has room for."""
    is_list = isinstance(statement, ast.ImportFrom) and len(kept) > 1
    is_plain = is_list and source.lines[statement.lineno - 1] == ast.unparse(statement)
    if not is_plain or any(alias.asname for alias in kept):
        return None
    head, names = f"from {_imported(statement)} import ", [alias.name for alias in kept]
    for new in list(new_imports):
        has_room = len(head + ", ".join([*names, new.name])) <= (source.line_limit or math.inf)
        if new.statement == head + new.name and statement.lineno < new.first_use and has_room:
            names = sorted([*names, new.name]) if names == sorted(names) else [*names, new.name]
            new_imports.remove(new)
    return head + ", ".join(names) if len(names) > len(kept) else None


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
            line = first_line(tree.body[ast.get_docstring(tree, clean=False) is not None])
            bare.add(line)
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
    ordinary = [each for each in imports if _imported(each) != "__future__"]
    if after := own or (ordinary if group == 0 else []):
        return after[0].lineno
    return (imports[-1].end_lineno or 0) + 1 if imports else None


def _group(module: str) -> int:
    package = module.partition(".")[0]
    return 0 if package in _STANDARD else 1 if package in _THIRD_PARTY else 2


def _imported(statement: ast.stmt) -> str:
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return statement.names[0].name if isinstance(statement, ast.Import) else ""
