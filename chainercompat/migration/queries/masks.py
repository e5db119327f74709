"""Which expressions are NumPy's booleans. `array_type` counts those among the integers."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.queries.array_calls import library_names
from chainercompat.migration.queries.definitions import (
    assigned_values,
    is_update,
    reaching_definitions,
)
from chainercompat.migration.rules.files import File

_PREDICATES = frozenset(
    f"numpy.{name}"
    for name in """
        isnan isinf isposinf isneginf isfinite isclose signbit in1d isin
        logical_and logical_or logical_xor logical_not
    """.split()  # noqa: SIM905
)
_KEEPING_MASKS = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Add, ast.Sub, ast.Mult)
_NOT_ELEMENTWISE = (ast.Is, ast.IsNot, ast.In, ast.NotIn)


def is_mask(node: ast.expr, file: File) -> bool:
    """Whether it is sure to be a boolean array or scalar of NumPy's. Python's `bool` is neither."""
    return _is_mask(node, file, set())


def _is_mask(node: ast.expr, file: File, seen: set[ast.AST]) -> bool:
    if node in seen:
        return True  # Whatever is wrong with it has already decided the answer.
    seen.add(node)
    # Not `origins`, which follows `x[0] = mask`, where the array's own dtype wins.
    if isinstance(node, (ast.Name, ast.Attribute)):
        return all(_assigns_mask(*each, seen) for each in reaching_definitions(node, file))
    if isinstance(node, ast.Compare):
        return _compares_elements(node, file)
    if isinstance(node, ast.Call):
        return library_names(node, file) <= _PREDICATES
    if isinstance(node, ast.Subscript):
        return _is_mask(node.value, file, seen)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Invert, ast.USub)):
        return _is_mask(node.operand, file, seen)
    if isinstance(node, ast.BinOp) and isinstance(node.op, _KEEPING_MASKS):
        return _is_mask(node.left, file, seen) and _is_mask(node.right, file, seen)
    return False


def _assigns_mask(definition: ast.AST, file: File, seen: set[ast.AST]) -> bool:
    values = assigned_values(definition, file)
    if not values or is_update(definition, file):
        return False
    return all(value and _is_mask(*value, seen) for value in values)


def _compares_elements(node: ast.Compare, file: File) -> bool:
    if len(node.ops) > 1 or isinstance(node.ops[0], _NOT_ELEMENTWISE):
        return False
    sides = [node.left, *node.comparators]
    # The old NumPy compared an array with None or a string as a whole, and gave Python's `bool`.
    if any(it is NONE or it.is_a("builtins.str") for side in sides for it in file.values(side)):
        return False
    return any(file.is_a(side, "numpy.ndarray") for side in sides)
