"""Turn floats and lists into the indices that NumPy once made of them.

A float no longer serves as an index, a slice bound or a size (NumPy 1.12). A list of slices or of
index arrays no longer means a tuple (1.23): `x[[rows, columns]]` now silently picks whole rows.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.array_calls import ARRAY_CALLS
from chainercompat.migration.inference.kinds import FLOAT, FLOAT_ARRAY
from chainercompat.migration.queries.array_calls import numpy_name, operands_of, shape_of
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.queries.definitions import ingredients
from chainercompat.migration.queries.list_items import list_items
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import argument, is_constant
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

rule = Rule(
    before="train = data[:len(data) * 0.8]",
    after="train = data[:int(len(data) * 0.8)]",
    applies=Applies.ALWAYS,
)

_FLOATS = frozenset({FLOAT, FLOAT_ARRAY})
_SHAPED = [
    name for name, row in ARRAY_CALLS.items() if "numpy" in name and row.shape_slot is not None
]


@rule.nodes(ast.Slice)
def bounds(node: ast.Slice, file: File) -> Results:
    subscript = next(each for each in file.ancestors(node) if isinstance(each, ast.Subscript))
    if numpy_name(subscript.value, file) in ("r_", "c_", "mgrid", "ogrid"):  # Slices as ranges.
        return
    # pandas slices by label, where a float is in order.
    if file.is_a(subscript.value, "numpy.ndarray") or not file.references("pandas.*"):
        yield from _truncate(file, node.lower, node.upper, node.step)


@rule.calls(*_SHAPED, uncertain=True)
def sizes(call: Call, file: File) -> Results:
    operands = operands_of(call.name, call.node)
    for shape in shape_of(ARRAY_CALLS[call.name], call.node, operands):
        yield from _truncate(file, *getattr(shape, "elts", [shape]))


@rule.calls("numpy.linspace", uncertain=True)
def count(call: Call, file: File) -> Results:
    yield from _truncate(file, argument(call.node, 2, "num"))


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
    if any(is_call_of(*part, "builtins.slice") for part in ingredients(key, file)):
        return True
    return any(
        array_type(item, home).min_rank > 0 or _is_axis_mark(item, home)
        for item, home in list_items(key, file)
    )


def _is_axis_mark(item: ast.expr, file: File) -> bool:
    """`...`, `newaxis` or a slice of an array: none of them picks a row."""
    if isinstance(item, ast.Subscript):
        keys = getattr(item.slice, "elts", [item.slice])
        return any(isinstance(it, ast.Slice) or is_constant(it, Ellipsis) for it in keys)
    is_named = file.name_of(item) in ("builtins.Ellipsis", "numpy.newaxis")
    return is_named or is_constant(item, Ellipsis)
