"""NumPy, CuPy and `chainer.cuda`: enough to tell integer arrays from float ones."""

from __future__ import annotations

import functools

from chainercompat.migration.graphs import closure
from chainercompat.migration.inference.array_calls import (
    ARRAY_CALLS,
    METHOD_OWNER,
    OPERAND_KEYWORDS,
    DtypeRule,
)
from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.externals import (
    XP,
    External,
    external,
    models_function,
    unmodelled,
)
from chainercompat.migration.inference.kinds import (
    ARRAY,
    ARRAYS,
    BOOL,
    FLOAT,
    FLOAT_ARRAY,
    INT,
    INT_ARRAY,
    SHAPE,
    Text,
)
from chainercompat.migration.inference.values import (
    FOREIGN,
    Arguments,
    Flow,
    Value,
    Values,
    union,
)

_GIVING_ARRAYS = ("numpy", "numpy.random", "numpy.linalg", "chainer.cuda", "chainercompat.v1")
_OF_SCALAR: dict[Value, Value] = {
    INT: INT_ARRAY,
    BOOL: INT_ARRAY,
    SHAPE: INT_ARRAY,
    FLOAT: FLOAT_ARRAY,
}
_OF_RULE = {
    DtypeRule.FLOATED: FLOAT_ARRAY,
    DtypeRule.FLOAT32: FLOAT_ARRAY,
    DtypeRule.FLOAT64: FLOAT_ARRAY,
    DtypeRule.INTEGER: INT_ARRAY,
    DtypeRule.UNKNOWN: ARRAY,
}


def named_dtype(dtype: Value) -> DtypeRule:
    """What a `dtype=` argument asks for, such as `np.float32`, `float` or `'i'`."""
    name = ""
    if isinstance(dtype, External):
        name = dtype.name.rpartition(".")[2]
    elif isinstance(dtype, Text):
        name = dtype.pattern
    if name in ("f", "f2", "f4", "float16", "float32", "half", "single"):
        return DtypeRule.FLOAT32
    if name in ("d", "f8", "float", "float_", "float64", "double"):
        return DtypeRule.FLOAT64
    return DtypeRule.INTEGER if name.startswith(("i", "uint")) else DtypeRule.UNKNOWN


def _of_contents(flow: Flow, values: Values) -> Values:
    """The array that numbers, arrays, or lists of them to any depth become."""
    nested = closure(values, lambda it: it.elements(flow) if isinstance(it, Collection) else ())
    leaves = (value for value in nested if not isinstance(value, Collection))
    return frozenset(leaf if leaf in ARRAYS else _OF_SCALAR.get(leaf, ARRAY) for leaf in leaves)


@models_function("cupy", "*")
def _as_numpy(flow: Flow, name: str, arguments: Arguments) -> Values:
    return external(name.replace("cupy", "numpy", 1)).call(flow, arguments)


def _from_table(flow: Flow, name: str, arguments: Arguments) -> Values:
    row = ARRAY_CALLS[name]
    has_slot = row.dtype_slot is not None and row.dtype_slot < len(arguments.positional)
    if has_slot or "dtype" in arguments.keywords:
        dtypes = arguments.get(row.dtype_slot, "dtype")
        return frozenset(_OF_RULE[named_dtype(dtype)] for dtype in dtypes)
    if row.dtype is DtypeRule.FIRST:
        return _of_contents(flow, arguments.get(0))
    if row.dtype is DtypeRule.PROMOTED:
        named = [arguments.get(None, keyword) for keyword in OPERAND_KEYWORDS]
        kinds = _of_contents(flow, union(arguments.positional + named))
        return FLOAT_ARRAY.alone if FLOAT_ARRAY in kinds else kinds
    return _OF_RULE[row.dtype].alone


def _method_from_table(name: str, flow: Flow, array: Value, arguments: Arguments) -> Values:
    return _from_table(flow, name, arguments.led_by(array.alone))


for _name, _row in ARRAY_CALLS.items():
    _owner, _, _member = _name.rpartition(".")
    if _owner == METHOD_OWNER:
        for _kind in ARRAYS:
            _kind.methods[_member] = functools.partial(_method_from_table, _name)
    elif _owner in _GIVING_ARRAYS and _row.dtype is not DtypeRule.UNKNOWN:
        models_function(_owner, _member)(_from_table)


@models_function("numpy", "sum")
def _sum(flow: Flow, name: str, arguments: Arguments) -> Values:
    """A list of Variables sums to a Variable."""
    fallback = unmodelled(flow, name, arguments)
    return _from_table(flow, name, arguments) if fallback == FOREIGN.alone else fallback


@models_function("chainer.backend", "get_array_module")
@models_function("chainer.cuda", "get_array_module")
def _array_module(flow: Flow, name: str, arguments: Arguments) -> Values:
    return XP


@models_function("chainercompat.scipy_misc", "*")
@models_function("chainer.cuda", "*")
@models_function("chainer.utils", "*")
@models_function("chainer.datasets", "*")
@models_function("chainer.dataset", "*")
def _no_variables(flow: Flow, name: str, arguments: Arguments) -> Values:
    unmodelled(flow, name, arguments)
    return FOREIGN.alone
