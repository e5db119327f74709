"""Turn floats and lists into the indices that NumPy once made of them.

A float no longer serves as an index, a slice bound or a size (NumPy 1.12). A list of slices or of
index arrays no longer means a tuple (1.23): `x[[rows, columns]]` now silently picks whole rows.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import FLOAT, FLOAT_ARRAY
from chainercompat.migration.queries.syntax import argument, called_name, last_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._names import numpy_name
from ._origins import ingredients, origins

rule = Rule(
    before="train = data[:len(data) * 0.8]",
    after="train = data[:int(len(data) * 0.8)]",
    applies=Applies.ALWAYS,
)

_FLOATS = frozenset({FLOAT, FLOAT_ARRAY})
_SIZE_SLOTS = {
    **dict.fromkeys(("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.full"), (0, "shape")),
    "numpy.reshape": (1, "newshape"),
    "numpy.linspace": (2, "num"),
}


@rule.nodes(ast.Slice)
def bounds(node: ast.Slice, file: File) -> Results:
    subscript = next(each for each in file.ancestors(node) if isinstance(each, ast.Subscript))
    if last_name(subscript.value) in ("r_", "c_", "mgrid", "ogrid"):  # These slices are ranges.
        return
    # pandas slices by label, where a float is in order.
    if file.is_a(subscript.value, "numpy.ndarray") or not file.references("pandas.*"):
        yield from _truncate(file, node.lower, node.upper, node.step)


@rule.calls(*_SIZE_SLOTS, uncertain=True)
def sizes(call: Call, file: File) -> Results:
    size = argument(call.node, *_SIZE_SLOTS[call.name])
    yield from _truncate(file, *getattr(size, "elts", [size]))


@rule.calls("numpy.ndarray.reshape", "numpy.random.rand", "numpy.random.randn")
def spread_sizes(call: Call, file: File) -> Results:
    for size in call.node.args:
        yield from _truncate(file, *getattr(size, "elts", [size]))


@rule.nodes(ast.Subscript)
def index(node: ast.Subscript, file: File) -> Results:
    key = node.slice
    if file.is_a(key, "builtins.list"):
        if _means_tuple(key, file):
            edit = Replace(key, call_of(Ref("builtins.tuple"), key))
            yield Fix(key, "a list of indices no longer stands for a tuple", edit)
    elif file.is_a(node.value, "numpy.ndarray"):
        keys = getattr(key, "elts", [key])
        yield from _truncate(file, *(key for key in keys if file.values(key) == FLOAT.alone))


def _truncate(file: File, *nodes: ast.expr | None) -> Results:
    for node in nodes:
        if node and not isinstance(node, ast.Starred) and file.values(node) <= _FLOATS:
            edit = Replace(node, call_of(Ref("builtins.int"), node))
            yield Fix(node, "NumPy no longer takes a float for an integer", edit)


def _means_tuple(key: ast.expr, file: File) -> bool:
    if any(called_name(part) == "slice" for part in ingredients(key, file)):
        return True
    items = [item for origin in origins(key, file) for item in getattr(origin, "elts", ())]
    return any(
        file.is_a(item, "builtins.list", "builtins.tuple", "builtins.iterator")
        or any(_makes_sequence(origin, file) for origin in origins(item, file))
        for item in items
    )


def _makes_sequence(node: ast.AST, file: File) -> bool:
    makers = ("arange", "array", "asarray", "random.permutation")
    return isinstance(node, ast.Call) and numpy_name(node.func, file) in makers
