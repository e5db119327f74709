"""Whether the items of a sequence are given an index that is kept, or that picks them."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    loop_over,
    method_call,
    taker,
)
from chainercompat.migration.queries.syntax import is_constant, names_in
from chainercompat.migration.rules import File


def is_numbered(sequence: ast.expr, file: File) -> bool:
    if isinstance(loop := loop_over(sequence, file), ast.For):
        return _stores_count(loop)
    call = call_taking(sequence, file)
    if call is None:
        return bool(method_call(sequence, file, "index"))
    if callee(call, file) == "builtins.enumerate":
        return _keeps_index(call, file)
    counts = any(_called(it, file).endswith(("range", ".count")) for it in call.args)
    return counts and callee(call, file).endswith("zip")


def uses_position(sequence: ast.expr, file: File) -> bool:
    """Whether a loop over it counts its turns, to fill `rows[i]` or to stop after some."""
    call = call_taking(sequence, file)
    is_enumerated = call and callee(call, file) == "builtins.enumerate"
    loop = loop_over(call if call and is_enumerated else sequence, file)
    if not isinstance(loop, ast.For):
        return False
    steps = [step for step in file.within(loop, ast.AugAssign) if is_constant(step.value, 1)]
    counters = {step.target.id for step in steps if isinstance(step.target, ast.Name)}
    counters |= names_in(*getattr(loop.target, "elts", [])[:1]) if is_enumerated else set()
    stores = [item for item in file.within(loop, ast.Subscript) if type(item.ctx) is ast.Store]
    exits = [file.parent(it) for it in file.within(loop, ast.Break)]
    tests = [it.test for it in exits if isinstance(it, ast.If)]
    return not counters.isdisjoint(names_in(*(item.slice for item in stores), *tests))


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
