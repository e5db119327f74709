"""Adds, moves and drops imports."""

from __future__ import annotations

import ast
import bisect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from chainercompat.migration.editing import plain_lists
from chainercompat.migration.editing.edits import MoveImport, ReplaceStatement
from chainercompat.migration.editing.source import Source, first_line
from chainercompat.migration.editing.spelling import NewImport
from chainercompat.migration.inference.externals import FOREIGN_PACKAGES
from chainercompat.migration.inference.scopes import bound_name, parent_of

_THIRD_PARTY = frozenset(
    {"PIL", "chainer", "chainercompat", "cupy", "cv2", "gym", "h5py", "matplotlib", "numpy"}
    | {"pandas", "scipy", "six", "skimage", "sklearn", "tqdm", "yaml"}
)
_STANDARD = (FOREIGN_PACKAGES - _THIRD_PARTY) | {"collections", "copy", "functools", "pickle"}


def moved_imports(moves: Iterable[MoveImport], source: Source) -> Iterator[ReplaceStatement]:
    by_statement: dict[ast.Import | ast.ImportFrom, dict[ast.alias, str | None]] = defaultdict(dict)
    for move in moves:
        by_statement[parent_of(move.node)].setdefault(move.node, move.path)
    for statement, paths in by_statement.items():
        lines = _statements(statement, {alias: path for alias, path in paths.items() if path})
        if len(paths) < len(statement.names):
            indexes = [statement.names.index(alias) for alias in paths]
            lines.insert(0, _without(source.of(statement), indexes))
        yield ReplaceStatement(statement, lines)


def _without(statement: str, indexes: list[int]) -> str:
    if edited := plain_lists.drop_imported_names(statement, indexes):
        return edited
    from chainercompat.migration.editing import comma_lists

    return comma_lists.drop_imported_names(statement, indexes)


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


def joined(line: str, new: NewImport, limit: int | None) -> str | None:
    """`from a import b, c` with the new name too, if the line is such a list and has room."""
    package, _, name = new.statement.rpartition(" import ")
    match = re.fullmatch(rf"{re.escape(package)} import (\w+(?:, \w+)+)", line)
    if not match or (limit and len(f"{line}, {name}") > limit):
        return None
    names = match[1].split(", ")
    place = bisect.bisect(names, name) if names == sorted(names) else len(names)
    names.insert(place, name)
    return f"{package} import {', '.join(names)}"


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
