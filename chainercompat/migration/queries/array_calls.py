"""Applies the table in `inference/array_calls.py` to one call."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Callable

from chainercompat.migration import api
from chainercompat.migration.inference.array_calls import (
    ARRAY_CALLS,
    CHAINER_DEFAULT,
    METHOD_OWNER,
    OPERAND_KEYWORDS,
    ArrayCall,
    DtypeRule,
    RankRule,
)
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.kinds import INT
from chainercompat.migration.inference.models.arrays import named_dtype
from chainercompat.migration.inference.values import FOREIGN
from chainercompat.migration.queries.array_types import (
    ANY,
    ArrayType,
    Dtype,
    broadcast,
    floated,
    in_numpy,
    of_dtype,
)
from chainercompat.migration.queries.syntax import argument, has_spread, is_constant, is_none
from chainercompat.migration.rules.files import File

_FIXED_DTYPES = {
    DtypeRule.FLOAT32: Dtype.FLOAT32,
    DtypeRule.FLOAT64: Dtype.FLOAT64,
    DtypeRule.INTEGER: Dtype.INTEGER,
    DtypeRule.UNKNOWN: Dtype.UNKNOWN,
}
_FIXED_RANKS = {RankRule.VECTOR: (1, 1), RankRule.MATRIX: (2, 2), RankRule.SOME: (1, math.inf)}
_DRAWN_ALONE = {DtypeRule.FLOAT64: Dtype.PYTHON_FLOAT, DtypeRule.INTEGER: Dtype.PYTHON_INT}
_SHAPE_KEYWORDS = ("shape", "size", "newshape")
_METHOD_PREFIXES = (f"{METHOD_OWNER}.", "chainer.Variable.")


def numpy_name(node: ast.AST, file: File) -> str | None:
    """`zeros` for `np.zeros` and for `xp.zeros`, however they are spelled."""
    for value in file.values(node):
        if isinstance(value, External) and value.package == "numpy":
            return value.name.partition(".")[2]
    return None


def is_builtin_sum(call: ast.Call, file: File) -> bool:
    """NumPy's `sum` handed a generator over to Python's, and ignored its other arguments."""
    if numpy_name(call.func, file) == "sum":
        return any(isinstance(items, ast.GeneratorExp) for items in call.args[:1])
    return file.name_of(call.func) == "builtins.sum"


def library_names(call: ast.Call, file: File) -> set[str]:
    """What the call may run, by the table's names. The project's own functions have the empty one.

    A method of something unknown is taken for an array's.
    """
    if name := numpy_name(call.func, file):
        return {f"numpy.{name}"}
    method = f"{METHOD_OWNER}.{call.func.attr}" if isinstance(call.func, ast.Attribute) else ""
    names = set()
    for target in file.facts.targets(call) or {None}:
        name = target if isinstance(target, str) else ""
        if name.startswith("cupy."):
            names.add(name.replace("cupy", "numpy", 1))
        elif target in (None, FOREIGN.label) or name.startswith(_METHOD_PREFIXES):
            names.add(method)
        else:
            names.add(name)
    return names


@functools.cache
def array_call(name: str) -> ArrayCall | None:
    owner, _, member = name.rpartition(".")
    stock = f"{api.stock_name(owner)}.{member}" if member == "__call__" else api.stock_name(name)
    if row := ARRAY_CALLS.get(name) or ARRAY_CALLS.get(stock):
        return row
    is_link = stock.startswith("chainer.links.") and member == "__call__"
    is_function = stock.startswith("chainer.functions.") and member != "__call__"
    return CHAINER_DEFAULT if is_link or is_function else None


def operands_of(name: str, call: ast.Call) -> list[ast.expr]:
    """The positional arguments, after the receiver if it is a method."""
    if name.startswith(_METHOD_PREFIXES) and isinstance(call.func, ast.Attribute):
        return [call.func.value, *call.args]
    return call.args


def shape_of(row: ArrayCall, call: ast.Call, operands: list[ast.expr]) -> list[ast.expr]:
    """The argument that gives the shape, or one for each size as in `reshape(2, 3)`."""
    given = operands[row.shape_slot :] if row.shape_slot is not None else []
    if row.rank is not RankRule.SPREAD_SHAPE:
        given = given[:1]
    given = given or [each.value for each in call.keywords if each.arg in _SHAPE_KEYWORDS]
    return [node for node in given if not is_none(node)]


def result_type(
    row: ArrayCall,
    call: ast.Call,
    operands: list[ast.expr],
    type_of: Callable[[ast.expr], ArrayType],
    file: File,
) -> ArrayType:
    hides_keywords = any(keyword.arg is None for keyword in call.keywords)
    if hides_keywords or (has_spread(call) and row.rank is not RankRule.LOSS):
        return of_dtype(Dtype.FLOAT32) if row.dtype is DtypeRule.FLOAT32 else ANY

    def given(slot: int | None, keyword: str) -> ast.expr | None:
        is_positional = slot is not None and slot < len(operands)
        node = operands[slot or 0] if is_positional else argument(call, None, keyword)
        return None if is_none(node) else node

    def operand(is_every: bool) -> ArrayType:
        named = [each.value for each in call.keywords if each.arg in OPERAND_KEYWORDS]
        types = [type_of(node) for node in (operands + named if is_every else operands[:1])]
        return functools.reduce(broadcast, types) if types else ANY

    if dtype := given(row.dtype_slot, "dtype"):
        dtypes = frozenset(_FIXED_DTYPES[named_dtype(value)] for value in file.values(dtype))
    elif row.dtype in _FIXED_DTYPES:
        dtypes = frozenset({_FIXED_DTYPES[row.dtype]})
    else:
        source = in_numpy(operand(row.dtype is DtypeRule.PROMOTED))
        dtypes = (floated(source) if row.dtype is DtypeRule.FLOATED else source).dtypes
    found = ArrayType(dtypes)

    if row.rank in (RankRule.FIRST, RankRule.BROADCAST):
        return operand(row.rank is RankRule.BROADCAST)._replace(dtypes=dtypes)
    if row.rank is RankRule.REDUCED:
        if keeps_axes := given(None, "keepdims"):
            return found.with_rank(int(is_constant(keeps_axes, True)), math.inf)
        if axis := given(1, "axis"):
            reduced = operand(False).with_added_axes(-len(getattr(axis, "elts", [axis])))
            return found.with_rank(reduced.min_rank, reduced.max_rank)
        return found.with_rank(0, 0)
    if row.rank is RankRule.LOSS:
        reduction = given(None, "reduce")
        is_reduced = not reduction or getattr(reduction, "value", None) in ("mean", "sum")
        return found.with_rank(0, 0 if is_reduced else math.inf)
    if row.shape_slot is None:
        return found.with_rank(*_FIXED_RANKS.get(row.rank, (0, math.inf)))
    if shape := shape_of(row, call, operands):
        return _shaped(found, shape, file)
    # Without a size, `np.random` draws one number for each of its parameters' elements.
    if operands and not operand(True).is_scalar:
        return found
    return of_dtype(_DRAWN_ALONE.get(row.dtype, Dtype.UNKNOWN)).with_rank(0, 0)


def _shaped(found: ArrayType, shape: list[ast.expr], file: File) -> ArrayType:
    sizes = shape if len(shape) > 1 else getattr(shape[0], "elts", None)
    if sizes is None:
        lengths = [1 if it is INT else getattr(it, "slots", None) for it in file.values(shape[0])]
        known = [length for length in lengths if length is not None]
        found = found._replace(has_unit_axis=is_constant(shape[0], 1))
        return found.with_rank(min(known), max(known)) if known == lengths else found
    if any(isinstance(size, ast.Starred) for size in sizes):
        return found
    has_unit_axis = bool(sizes) and is_constant(sizes[-1], 1)
    return found._replace(has_unit_axis=has_unit_axis).with_rank(len(sizes), len(sizes))
