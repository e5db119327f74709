"""Keeps Pillow's `ANTIALIAS` where a string names it, for `getattr` or for another library."""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import PILLOW
from chainercompat.migration.queries.library_use import uses_library
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import Code, File, Fix, Insert, Ref, Results

_NAME = "ANTIALIAS"


def restore_antialias(module: ast.Module, file: File) -> Results:
    """The string stays: it may also come from the command line, and Augmentor knows no other."""
    names = [it for it in file.nodes(ast.Constant) if it.value == _NAME and _is_handed_on(it, file)]
    if not names or not uses_library(file.project, PILLOW) or _is_restored(file):
        return
    first = min(names, key=lambda node: node.lineno)
    user = next(each for each in module.body if file.contains(each, first))
    imports = (it for it in module.body if isinstance(it, (ast.Import, ast.ImportFrom)))
    heading = [it for it in imports if it.lineno < user.lineno]
    code = Code(f"{{}}.{_NAME} = {{}}", Ref("PIL.Image"), Ref("PIL.Image.LANCZOS"))
    message = f"{PILLOW['10.0']} removed `{_NAME}`, which this string may name"
    yield Fix(first, message, Insert(heading[-1], code) if heading else Insert(user, code, True))


def _is_handed_on(name: ast.Constant, file: File) -> bool:
    """One that is only compared, or is a key, is the project's own word for the filter."""
    user = file.parent(name)
    if isinstance(user, ast.Dict):
        return name not in user.keys
    is_probe = is_call_of(user, file, "builtins.hasattr")
    return not is_probe and not isinstance(user, (ast.Compare, ast.Subscript, ast.Expr))


def _is_restored(file: File) -> bool:
    return any(isinstance(node.ctx, ast.Store) for node in file.attributes(_NAME))
