"""Keep sums of pixels and other small integers from wrapping round.

In NumPy 1, one `uint8` beside a Python integer became an int64. Since NumPy 2 it stays a `uint8`,
so `sum(pixels)` and `pixels[0] * 100` silently wrap at 256. Whole arrays always did, and are left.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.kinds import INT
from chainercompat.migration.queries.array_calls import is_builtin_sum
from chainercompat.migration.queries.array_types import Dtype
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.queries.definitions import origins, reaching_definitions
from chainercompat.migration.queries.small_integers import may_be_small_integers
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
    before="pixels = np.frombuffer(data, np.uint8)\ncode = pixels[0] * 256 + pixels[1]",
    after="pixels = np.frombuffer(data, np.uint8)\ncode = np.int64(pixels[0]) * 256 + pixels[1]",
    applies=Applies.ALWAYS,
)

_OVERFLOWING = (ast.Add, ast.Sub, ast.Mult, ast.Pow, ast.LShift)
_PYTHON_INTEGERS = frozenset({Dtype.ZERO, Dtype.PYTHON_INT})
_WIDENED = Ref("chainercompat.old_numpy.widened")
_MESSAGE = "since NumPy 2, this stays a small integer, and wraps round"


@rule.nodes(ast.BinOp)
def arithmetic(node: ast.BinOp, file: File) -> Results:
    if isinstance(node.op, _OVERFLOWING):
        for small, other in (node.left, node.right), (node.right, node.left):
            if INT in file.values(other) and _is_number(small, other, file):
                yield from _widen(small, file)


@rule.nodes(ast.AugAssign)
def running_total(node: ast.AugAssign, file: File) -> Results:
    if isinstance(node.op, _OVERFLOWING) and may_be_small_integers(node.value, file):
        is_in_array = isinstance(node.target, ast.Subscript) and file.is_a(
            node.target.value, "numpy.ndarray"
        )
        starts = (file.parent(it) for it, _ in reaching_definitions(node.target, file))
        values = (file.values(it.value) for it in starts if isinstance(it, ast.Assign))
        if not is_in_array and any(INT in each for each in values):
            yield from _widen(node.value, file)


@rule.calls("builtins.sum", "numpy.sum")
def builtin_sum(call: Call, file: File) -> Results:
    if len(call.node.args) != 1 or call.node.keywords or not is_builtin_sum(call.node, file):
        return
    (items,) = call.node.args
    if isinstance(items, (ast.GeneratorExp, ast.ListComp)):
        if may_be_small_integers(items.elt, file):
            yield from _widen(items.elt, file)
    elif may_be_small_integers(items, file) and array_type(items, file).min_rank < 2:
        if array_type(items, file).max_rank == 1:
            total = call_of(call.node.func, items, call_of(Ref("numpy.int64"), "0"))
            yield Fix(call.node, _MESSAGE, Replace(call.node, total))
        else:
            edit = Replace(items, call_of(Ref("builtins.map"), _WIDENED, items))
            yield Fix(call.node, _MESSAGE, edit)


def _is_number(small: ast.expr, other: ast.expr, file: File) -> bool:
    """Whether small integers meet one Python integer."""
    if not may_be_small_integers(small, file):
        return False
    found = array_type(other, file)
    return found.is_scalar and not found.dtypes.isdisjoint(_PYTHON_INTEGERS)


def _widen(node: ast.expr, file: File) -> Iterator[Fix]:
    found = array_type(node, file)
    if found.is_scalar:
        yield Fix(node, _MESSAGE, Replace(node, call_of(Ref("numpy.int64"), node)))
    elif found.min_rank == 0 and any(_may_be_an_element(*it) for it in origins(node, file)):
        yield Fix(node, _MESSAGE, Replace(node, call_of(_WIDENED, node)))


def _may_be_an_element(node: ast.AST, file: File) -> bool:
    """Of an array whose rank is not known. A loop's variable and a parameter may be one."""
    if not isinstance(node, ast.Subscript):
        return not isinstance(node, (ast.Call, ast.Attribute))
    keys = getattr(node.slice, "elts", [node.slice])
    return all(
        not isinstance(key, ast.Slice) and getattr(key, "value", 0) not in (None, Ellipsis)
        for key in keys
    )
