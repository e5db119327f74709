"""Whether what the program takes for one number may be an array with axes."""

from __future__ import annotations

import ast
import math

from chainercompat.migration.inference.array_calls import RankRule
from chainercompat.migration.inference.kinds import NUMBERS, VARIABLES
from chainercompat.migration.queries.array_calls import array_call, library_names, operands_of
from chainercompat.migration.queries.arrays import array_type, may_be_own_attribute
from chainercompat.migration.queries.definitions import ingredients, origins
from chainercompat.migration.queries.surroundings import is_call_of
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
    if counts_rows and (rows := _indexed(array) or _looped_over(array, file)):
        are_arrays = [_is_read_from_variable(it, home, False) for it, home in origins(rows, file)]
        if are_arrays and all(are_arrays) and array_type(rows, file).max_rank > 1:
            return True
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


def _indexed(item: ast.expr) -> ast.expr | None:
    """`rows`, for `rows[i]`."""
    if isinstance(item, ast.Subscript) and not isinstance(item.slice, (ast.Slice, ast.Tuple)):
        return item.value if isinstance(item.value, ast.Name) else None
    return None


def _looped_over(item: ast.expr, file: File) -> ast.expr | None:
    """`rows`, for the `row` of `for row in rows` or of `for _, row in zip(.., rows)`."""
    if not isinstance(item, ast.Name):
        return None
    for loop in file.ancestors(item):
        for header in [loop] if isinstance(loop, ast.For) else getattr(loop, "generators", ()):
            names = (node for node in ast.walk(loop) if isinstance(node, ast.Name))
            stores = [it for it in names if it.id == item.id and isinstance(it.ctx, ast.Store)]
            if len(stores) == 1 and (
                rows := _source_of(stores[0], header.target, header.iter, file)
            ):
                return rows
    return None


def _source_of(name: ast.Name, target: ast.expr, items: ast.expr, file: File) -> ast.expr | None:
    if target is name:
        return items
    if not isinstance(target, ast.Tuple) or not isinstance(items, ast.Call):
        return None
    start = {"builtins.zip": 0, "builtins.enumerate": 1}.get(file.name_of(items.func) or "")
    pairs = () if start is None else zip(target.elts[start:], items.args)
    return next(filter(None, (_source_of(name, *pair, file) for pair in pairs)), None)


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
    if not may_be_variable and file.may_be_variable(array.value):
        may_be_variable = _is_in_inference_block(array, file)
    return may_be_variable and not may_be_own_attribute(array, file)


def _is_in_inference_block(node: ast.AST, file: File) -> bool:
    blocks = (block for block in file.ancestors(node) if isinstance(block, ast.With))
    managers = (item.context_expr for block in blocks for item in block.items)
    return any(is_call_of(manager, file, "chainer.no_backprop_mode") for manager in managers)


def _makes_columns(file: File) -> bool:
    calls = file.calls("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.ndarray")
    shapes = [getattr(argument(call.node, 0, "shape"), "elts", []) for call in calls]
    return any(len(shape) == 2 and is_constant(shape[1], 1) for shape in shapes)
