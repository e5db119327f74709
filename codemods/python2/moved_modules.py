"""Import the standard library by its Python 3 names.

`cPickle`, `urllib2`, `StringIO`, `reduce` and the rest of six's table. `StringIO` becomes `BytesIO`
where it holds an image, a pickle or other binary data. Imports that already try both are kept.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.streams import Stream
from chainercompat.migration.queries.syntax import imported_path
from chainercompat.migration.rules import (
    Applies,
    File,
    Fix,
    Manual,
    MoveImport,
    Ref,
    Replace,
    Results,
    Rule,
)

from . import _moves

rule = Rule(
    before="import cPickle as pickle",
    after="import pickle",
    applies=Applies.PYTHON2,
)

_TRY = (ast.Try, ast.ExceptHandler)


@rule.nodes(ast.alias)
def check_import(node: ast.alias, file: File) -> Results:
    old = _imported(node, file)
    if old is None or _has_alternative(node, file):
        return
    new = _new_name(old)
    if new:
        yield Fix(node, f"`{old}` is `{new}` in Python 3", MoveImport(node, new.removesuffix(".*")))
    elif old in _moves.DISSOLVED:
        # A name that two imports may bind is not rewritten where it is used, so it must stay.
        is_chosen = old.endswith("StringIO") and isinstance(file.parent(file.parent(node)), _TRY)
        yield Fix(node, f"`{old}` is gone", MoveImport(node, "io" if is_chosen else None))
    elif old.partition(".")[0] in _moves.DISSOLVED:
        yield _gone(node, old)


@rule.nodes(ast.Module)
def check_members(_: ast.Module, file: File) -> Results:
    prefixes = [f"{module}.*" for module in _moves.DISSOLVED]
    for node in file.references(*_moves.members(), *prefixes):
        old = file.name_of(node) or ""
        if old.count(".") > 1 or _has_alternative(node, file):
            continue
        new = _moves.members().get(old)
        if new == "io.StringIO" and file.is_called(node):
            new = "io.BytesIO" if Stream(file.parent(node), file).is_binary else new
        if isinstance(node, ast.Name) and not old.startswith("builtins.") and new != "io.BytesIO":
            continue  # Its import moves.
        if new:
            yield Fix(node, f"`{old}` is `{new}` in Python 3", Replace(node, Ref(new)))
        else:
            yield _gone(node, old)


def _gone(node: ast.AST, name: str) -> Manual:
    return Manual(node, f"`{name}` is gone from Python 3; find its successor")


def _imported(node: ast.alias, file: File) -> str | None:
    """The dotted name that an import asks for, unless the project itself has it."""
    statement = file.parent(node)
    is_library = file.name_of(node if isinstance(statement, ast.Import) else statement)
    return imported_path(node) if is_library else None


def _new_name(old: str) -> str | None:
    module, _, member = old.rpartition(".")
    if module in _moves.modules():
        return f"{_moves.modules()[module]}.{member}"
    return _moves.modules().get(old) or _moves.members().get(old)


def _has_alternative(node: ast.AST, file: File) -> bool:
    """A `try` that falls back from `cStringIO` to `StringIO` has none for Python 3."""
    for switch in python_switches(node, file):
        names = [_imported(it, file) for it in ast.walk(switch) if isinstance(it, ast.alias)]
        are_old = [name and (_new_name(name) or name in _moves.DISSOLVED) for name in names]
        if not isinstance(switch, ast.Try) or not names or not all(are_old):
            return True
    return False
