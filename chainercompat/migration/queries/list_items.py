"""The expressions that a list is made of, however it is put together."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.queries.definitions import Located, is_update, reaching_definitions
from chainercompat.migration.queries.provenance import sources_of
from chainercompat.migration.queries.surroundings import is_call_of, method_call
from chainercompat.migration.rules.files import File


def list_items(node: ast.expr, file: File) -> Iterator[tuple[ast.expr, File]]:
    """Through displays, comprehensions, `+`, `*`, `+=`, `list(..)`, `append` and `extend`."""
    pending, seen = [Located(node, file)], set()
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        part, home = each
        if isinstance(part, (ast.List, ast.Tuple)):
            pending += (Located(it.value, home) for it in part.elts if isinstance(it, ast.Starred))
            yield from ((item, home) for item in part.elts)
        elif isinstance(part, (ast.ListComp, ast.GeneratorExp)):
            yield part.elt, home
        elif isinstance(part, ast.BinOp):
            pending += (Located(part.left, home), Located(part.right, home))
        elif is_call_of(part, home, "builtins.list"):
            pending += (Located(argument, home) for argument in part.args)
        elif isinstance(part, (ast.Name, ast.Attribute, ast.Call)):
            pending += (it for it in sources_of(part, home) if isinstance(it.node, ast.expr))
            pending += _added_lists(part, home)
            yield from _added_items(part, home)


def _mentions(node: ast.expr, file: File) -> list[ast.Name]:
    return file.names(node.id, file.scope(node).node) if isinstance(node, ast.Name) else []


def _added_items(node: ast.expr, file: File) -> Iterator[tuple[ast.expr, File]]:
    for mention in _mentions(node, file):
        if call := method_call(mention, file, "append", "insert"):
            yield from ((item, file) for item in call.args[-1:])


def _added_lists(node: ast.expr, file: File) -> Iterator[Located]:
    for definition, home in reaching_definitions(node, file):
        if is_update(definition, home):
            yield Located(home.parent(definition).value, home)
        elif isinstance(assignment := home.parent(definition), ast.Assign):
            yield Located(assignment.value, home)
    for mention in _mentions(node, file):
        if call := method_call(mention, file, "extend"):
            yield from (Located(items, file) for items in call.args)
