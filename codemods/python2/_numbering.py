"""Finds the sequences whose items are given an index that is kept."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.rules import File
from chainercompat.migration.rules.nodes import is_constant, names_in
from chainercompat.migration.rules.surroundings import callee, loop_over, taker

from ._orders import unordered_sources


def numbered(file: File) -> Iterator[ast.expr]:
    """The sequences whose items get an index that is kept."""
    for call in file.calls("builtins.enumerate"):
        if _keeps_index(call.node, file):
            yield from call.node.args[:1]
    for call in file.calls("builtins.zip", "itertools.izip"):
        if any(_called(it, file).endswith(("range", ".count")) for it in call.node.args):
            yield from call.node.args
    yield from (method.value for method in file.attributes("index") if file.is_called(method))
    for loop in file.nodes(ast.For):
        if unordered_sources(loop.iter, file) and _stores_count(loop):
            yield loop.iter


def _stores_count(loop: ast.For) -> bool:
    """`ids[word] = len(ids)`, or the same with a counter."""
    parts = list(ast.walk(loop))
    steps = [it for it in parts if isinstance(it, ast.AugAssign) and is_constant(it.value, 1)]
    counters = {ast.unparse(step.target) for step in steps}
    for part in parts:
        if isinstance(part, ast.Assign) and isinstance(part.targets[0], ast.Subscript):
            size = f"len({ast.unparse(part.targets[0].value)})"
            if any(ast.unparse(it) in (size, *counters) for it in ast.walk(part.value)):
                return True
    return False


def _keeps_index(call: ast.Call, file: File) -> bool:
    """Whether the index goes into a dict, and does not only count the rounds."""
    loop = loop_over(call, file)
    if loop is None:
        return taker(call, file) == "builtins.dict"
    if isinstance(loop, ast.comprehension):
        made = file.parent(loop)
        return isinstance(made, ast.DictComp) or taker(made, file) == "builtins.dict"
    index = ast.unparse(loop.target.elts[0]) if isinstance(loop.target, ast.Tuple) else None
    return any(
        isinstance(store.targets[0], ast.Subscript) and index in names_in(store.value)
        for store in file.within(loop, ast.Assign)
    )


def _called(node: ast.expr, file: File) -> str:
    if isinstance(node, ast.Call) and callee(node, file) == "builtins.list" and node.args:
        node = node.args[0]
    return callee(node, file) if isinstance(node, ast.Call) else ""
