"""Keep a float32 array float32 when it meets a NumPy scalar.

Since NumPy 2, `x / np.sqrt(2)` is float64. Links refuse that, and other code silently goes on in
float64. A Python number does not change the dtype, so the scalar is made one. No edit is needed if
`x` is a Variable, is float64 anyway, or is cast afterwards.

A Python number that is too large for float32, as in `best = 1e100`, now overflows when it meets a
float32. It becomes a `np.float64`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import ARRAYS, INPUT
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN
from chainercompat.migration.queries.array_calls import numpy_name
from chainercompat.migration.queries.array_types import FLOATS, Dtype
from chainercompat.migration.queries.array_uses import is_cast, may_reach_chainer
from chainercompat.migration.queries.arrays import array_type, may_hold_float32
from chainercompat.migration.queries.definitions import ingredients, origins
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
    before="x = images.astype(np.float32) / np.sqrt(2)",
    after="x = images.astype(np.float32) / math.sqrt(2)",
    applies=Applies.ALWAYS,
)

# An input is a raw array in later Chainer, though it was a Variable in v1.
_MAYBE_ARRAYS = ARRAYS | {INPUT, FOREIGN, UNKNOWN}
_NEVER_NARROW = frozenset({Dtype.FLOAT64, Dtype.INTEGER})
_LARGEST_FLOAT32 = 3.4028235e38


@rule.nodes(ast.BinOp)
def arithmetic(node: ast.BinOp, file: File) -> Results:
    yield from _check(node, [node.left, node.right], file)


@rule.calls("numpy.maximum", "numpy.minimum", "numpy.clip", "numpy.power", uncertain=True)
def function(call: Call, file: File) -> Results:
    yield from _check(call.node, call.node.args, file)


@rule.nodes(ast.Module)
def overflow(_: ast.Module, file: File) -> Results:
    huge = set(filter(_is_huge, file.nodes(ast.Constant)))
    for node in file.nodes(ast.BinOp) if huge else ():
        for number, other in (node.left, node.right), (node.right, node.left):
            if file.values(other) & ARRAYS:
                for origin, _home in origins(number, file):
                    if origin in huge:
                        huge.remove(origin)
                        edit = Replace(origin, call_of(Ref("numpy.float64"), origin))
                        yield Fix(origin, "since NumPy 2 this overflows beside a float32", edit)


def _is_huge(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(value, float) and value > _LARGEST_FLOAT32


def _check(result: ast.expr, operands: list[ast.expr], file: File) -> Results:
    if not all(file.values(node) & _MAYBE_ARRAYS for node in operands[:2]):
        return
    traced = (node for node in operands if UNKNOWN not in file.values(node))
    wide = [node for node in traced if array_type(node, file).is_wide_numpy_scalar]
    if not wide or any(_is_huge(part) for node in wide for part, _ in ingredients(node, file)):
        return
    types = {node: array_type(node, file) for node in operands}
    # Two scalars always gave float64, so a loss divided by one must go on doing so.
    arrays = [node for node in operands if not types[node].is_scalar]
    if all(types[array].dtypes <= _NEVER_NARROW for array in arrays) or is_cast(result, file):
        return
    if any(may_hold_float32(array, file) for array in arrays) or may_reach_chainer(result, file):
        for node in wide:
            kind = "int" if types[node].dtypes.isdisjoint(FLOATS) else "float"
            edit = _as_python_number(node, kind, file)
            yield Fix(node, "since NumPy 2 this scalar makes a float32 array float64", edit)


def _as_python_number(node: ast.expr, kind: str, file: File) -> Replace:
    if isinstance(node, ast.Call) and numpy_name(node.func, file) == "sqrt":
        return Replace(node.func, Ref("math.sqrt"))
    return Replace(node, call_of(Ref(f"builtins.{kind}"), node))
