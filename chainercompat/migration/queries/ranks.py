"""Whether what the program takes for one number may be an array with axes."""

from __future__ import annotations

import ast
import math

from chainercompat.migration.inference.array_calls import RankRule
from chainercompat.migration.inference.kinds import NUMBERS, VARIABLES
from chainercompat.migration.queries.array_calls import array_call, library_names, operands_of
from chainercompat.migration.queries.arrays import array_type, may_be_own_attribute
from chainercompat.migration.queries.definitions import ingredients
from chainercompat.migration.queries.syntax import argument, is_constant, method_name
from chainercompat.migration.rules.files import File

_KEEPING_AXES = (RankRule.FIRST, RankRule.BROADCAST, RankRule.REDUCED)


def may_have_axes(array: ast.expr, file: File, counts_rows: bool) -> bool:
    """True if it has some, or is read from a Variable and not shown to have none.

    With `counts_rows`, one index into a Variable of unknown rank is taken to leave an axis.
    """
    values = file.values(array)
    if _is_read_from_variable(array, file, counts_rows):
        return not array_type(array, file).is_scalar
    return values.isdisjoint(NUMBERS | VARIABLES) and array_type(array, file).min_rank > 0


def may_be_row_of_one(value: ast.expr, file: File, guesses: bool) -> bool:
    """Whether it may be a row of an array of shape `(n, 1)`, such as a replay memory's rewards.

    With `guesses`, so may any row of an array of unknown rank, in a file that makes such arrays.
    """
    found = array_type(value, file)
    if found.min_rank or found.is_scalar:
        return found.min_rank == 1 and found.has_unit_axis
    if not guesses or not file.ask(_makes_columns) or method_name(value) in ("squeeze", "item"):
        return False
    return any(
        isinstance(part, ast.Subscript)
        and isinstance(part.slice, ast.Name)
        and array_type(part.value, home).max_rank == math.inf
        for part, home in ingredients(value, file)
    )


def _is_read_from_variable(array: ast.expr, file: File, counts_rows: bool) -> bool:
    if isinstance(array, ast.BinOp):
        return any(_is_read_from_variable(side, file, False) for side in (array.left, array.right))
    if isinstance(array, ast.Subscript):
        is_row = counts_rows and not isinstance(array.slice, ast.Tuple)
        return is_row and _is_array_of_variable(array.value, file)
    if isinstance(array, ast.Call):
        return any(
            _is_read_from_variable(operand, file, counts_rows)
            for name in library_names(array, file)
            if (row := array_call(name)) and row.rank in _KEEPING_AXES
            if not name.startswith("chainer.functions.")
            for operand in operands_of(name, array)[:1]
        )
    return _is_array_of_variable(array, file)


def _is_array_of_variable(array: ast.expr, file: File) -> bool:
    """Much else has a `.data`, so that needs a sign of a Variable; `.array` does not."""
    if not isinstance(array, ast.Attribute) or array.attr not in ("data", "array"):
        return False
    if array.attr == "array":
        return file.may_be_variable(array.value)
    may_be_variable = not VARIABLES.isdisjoint(file.values(array.value))
    return may_be_variable and not may_be_own_attribute(array, file)


def _makes_columns(file: File) -> bool:
    calls = file.calls("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.ndarray")
    shapes = [getattr(argument(call.node, 0, "shape"), "elts", []) for call in calls]
    return any(len(shape) == 2 and is_constant(shape[1], 1) for shape in shapes)
