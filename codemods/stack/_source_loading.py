"""Replaces `imp.load_source`, which has no successor of one line."""

from __future__ import annotations

import ast
import itertools

from chainercompat.migration.editing.source import first_line
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import (
    Code,
    Edit,
    File,
    Fix,
    Insert,
    Ref,
    Replace,
    Results,
    call_of,
)

LOAD_SOURCE = "imp.load_source"
_LOADER = "importlib.machinery.SourceFileLoader"
# As `imp` did, it takes a file of any suffix, and runs it in the module of that name, if any.
_DEFINITION = """\
def {name}(name, path):
 loader = {{}}(name, path)
 spec = {{}}(name, loader)
 fresh = {{}}(spec)
 module = {{}}.setdefault(name, fresh)
 loader.exec_module(module)
 return module

"""
_NEEDED = (
    _LOADER,
    "importlib.util.spec_from_loader",
    "importlib.util.module_from_spec",
    "sys.modules",
)


def define_load_source(module: ast.Module, file: File) -> Results:
    functions = [node for node in file.references(LOAD_SOURCE) if not is_guarded(node, file)]
    loads = _deprecated_loads(file)
    uses = sorted([*functions, *loads], key=lambda node: node.lineno)
    if not uses:
        return
    name = "load_source"
    while file.names(name) or file.module.scope.binds(name):
        name = f"_{name}"
    edits: list[Edit] = [Replace(node, name) for node in functions]
    edits += (Replace(call, call_of(name, *arguments)) for call, arguments in loads.items())
    first_user = next(each for each in module.body if file.contains(each, uses[0]))
    blank_lines = "\n" * (2 - _blank_lines_above(first_user, file))
    definition = Code(blank_lines + _DEFINITION.format(name=name), *map(Ref, _NEEDED))
    message = "`imp` was removed in Python 3.12, and `load_module` in 3.15"
    yield Fix(uses[0], message, Insert(first_user, definition, before=True), *edits)


def _blank_lines_above(statement: ast.stmt, file: File) -> int:
    """Up to two."""
    above = file.source.lines[: first_line(statement) - 1][-2:]
    return len(list(itertools.takewhile(lambda line: not line.strip(), reversed(above))))


def _deprecated_loads(file: File) -> dict[ast.Call, list[ast.expr]]:
    """Each `SourceFileLoader(name, path).load_module()`, with the name and the path."""
    return {
        file.parent(method): loader.args
        for method in file.attributes("load_module")
        if isinstance(loader := method.value, ast.Call) and is_call_of(loader, file, _LOADER)
        if file.is_called(method) and len(loader.args) == 2
    }
