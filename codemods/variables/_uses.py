"""Finds what one function does with the same expression, and in which order."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.rules import File


def same(first: ast.AST, second: ast.AST, file: File) -> bool:
    """Whether two nodes are spelled alike, in one scope."""
    if _outline(first) != _outline(second) or file.scope(first) is not file.scope(second):
        return False
    return isinstance(first, ast.Name) or ast.unparse(first) == ast.unparse(second)


def _outline(node: ast.AST) -> object:
    """Tells most nodes apart at a fraction of the cost of their text."""
    return getattr(node, "id", None) or getattr(node, "attr", type(node))


def precedes(first: ast.expr | ast.stmt, second: ast.expr | ast.stmt) -> bool:
    return (first.lineno, first.col_offset) < (second.lineno, second.col_offset)


def loops_around(node: ast.AST, file: File) -> set[ast.AST]:
    return {each for each in file.ancestors(node) if isinstance(each, (ast.For, ast.While))}


def backward_calls(file: File) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Each `y.backward()` of a Variable, with its `y`."""
    for node in file.attributes("backward"):
        call = file.parent(node)
        if file.is_called(node) and len(call.args) < 2 and file.may_be_variable(node.value):
            yield call, node.value


def is_edited_in_place(array: ast.expr, file: File) -> bool:
    """`array *= 2`, `array[i] = 0` or `array.fill(0)`."""
    parent = file.parent(array)
    if isinstance(parent, ast.Subscript) and parent.value is array:
        return isinstance(parent.ctx, ast.Store) or is_edited_in_place(parent, file)
    if isinstance(parent, ast.Attribute):
        return parent.attr == "fill"
    return isinstance(parent, ast.AugAssign) and parent.target is array


def latest_assignment(use: ast.expr, file: File) -> ast.Assign | None:
    """The nearest plain assignment above `use` to the same name."""
    earlier = [
        node
        for node in file.nodes(ast.Assign)
        if precedes(node, file.statement(use)) and any(same(t, use, file) for t in node.targets)
    ]
    return max(earlier, key=lambda node: node.lineno, default=None)
