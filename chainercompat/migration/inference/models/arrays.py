"""NumPy, CuPy and `chainer.cuda`: enough to tell integer arrays from float ones."""

from __future__ import annotations

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.externals import (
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

XP = frozenset({external("numpy"), external("cupy")})

_FLOAT_TYPES = "float16 float32 float64"
_INT_TYPES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64"
_OF_SCALAR: dict[Value, Value] = {
    INT: INT_ARRAY,
    BOOL: INT_ARRAY,
    SHAPE: INT_ARRAY,
    FLOAT: FLOAT_ARRAY,
}


def of_dtype(dtypes: Values) -> Values:
    return frozenset(map(_of_dtype, dtypes))


for _kind in ARRAYS:
    _kind.methods["astype"] = lambda flow, array, arguments: of_dtype(arguments.get(0, "dtype"))


def _of_dtype(dtype: Value) -> Value:
    name = ""
    if isinstance(dtype, External):
        name = dtype.name.rpartition(".")[2]
    elif isinstance(dtype, Text):
        name = dtype.pattern
    if name.startswith("f"):
        return FLOAT_ARRAY
    return INT_ARRAY if name.startswith(("i", "uint")) else ARRAY


def _of_contents(flow: Flow, values: Values) -> Values:
    """The array that numbers, arrays, or lists of them to any depth become."""
    fresh = values
    while fresh:
        fresh = (
            union([each.elements(flow) for each in fresh if isinstance(each, Collection)]) - values
        )
        values |= fresh
    leaves = (value for value in values if not isinstance(value, Collection))
    return frozenset(leaf if leaf in ARRAYS else _OF_SCALAR.get(leaf, ARRAY) for leaf in leaves)


@models_function("cupy", "*")
def _as_numpy(flow: Flow, name: str, arguments: Arguments) -> Values:
    return external(name.replace("cupy", "numpy", 1)).call(flow, arguments)


@models_function("numpy", "zeros ones empty eye identity linspace ndarray")
def _filled(flow: Flow, name: str, arguments: Arguments) -> Values:
    slot = None if name.endswith(("eye", "linspace")) else 1
    is_typed = "dtype" in arguments.keywords or (slot and len(arguments.positional) > slot)
    return of_dtype(arguments.get(slot, "dtype")) if is_typed else FLOAT_ARRAY.alone


@models_function("numpy", "array asarray asanyarray ascontiguousarray")
@models_function("numpy", "zeros_like ones_like empty_like")
def _converted(flow: Flow, name: str, arguments: Arguments) -> Values:
    if "dtype" in arguments.keywords or len(arguments.positional) > 1:
        return of_dtype(arguments.get(1, "dtype"))
    return _of_contents(flow, arguments.get(0))


@models_function("numpy", "arange maximum minimum dot")
def _of_all_arguments(flow: Flow, name: str, arguments: Arguments) -> Values:
    if "dtype" in arguments.keywords:
        return of_dtype(arguments.keywords["dtype"])
    kinds = _of_contents(flow, union(arguments.positional))
    return FLOAT_ARRAY.alone if FLOAT_ARRAY in kinds else kinds


@models_function("numpy", "concatenate stack vstack hstack dstack reshape transpose squeeze tile")
@models_function("numpy", "expand_dims rollaxis swapaxes copy abs max min prod pad repeat clip")
@models_function("numpy.random", "permutation")
def _of_first_argument(flow: Flow, name: str, arguments: Arguments) -> Values:
    return _of_contents(flow, arguments.get(0))


@models_function("numpy", f"{_FLOAT_TYPES} sqrt exp log log2 log10 sin cos tanh floor ceil")
@models_function("numpy", "mean std var average")
@models_function("numpy.linalg", "norm")
@models_function("numpy.random", "rand randn random uniform normal standard_normal random_sample")
def _floats(flow: Flow, name: str, arguments: Arguments) -> Values:
    return FLOAT_ARRAY.alone


@models_function("numpy", f"{_INT_TYPES} argmax argmin argsort")
@models_function("numpy.random", "randint")
@models_function("chainercompat.v1", "argsort")
def _integers(flow: Flow, name: str, arguments: Arguments) -> Values:
    return INT_ARRAY.alone


@models_function("numpy", "sum")
def _sum(flow: Flow, name: str, arguments: Arguments) -> Values:
    """A list of Variables sums to a Variable."""
    fallback = unmodelled(flow, name, arguments)
    return _of_contents(flow, arguments.get(0)) if fallback == FOREIGN.alone else fallback


@models_function("chainer.cuda", "get_array_module")
def _array_module(flow: Flow, name: str, arguments: Arguments) -> Values:
    return XP


@models_function("chainer.cuda", "to_cpu to_gpu")
def _moved(flow: Flow, name: str, arguments: Arguments) -> Values:
    return _of_contents(flow, arguments.get(0))


@models_function("chainercompat.scipy_misc", "*")
@models_function("chainer.cuda", "*")
@models_function("chainer.utils", "*")
@models_function("chainer.datasets", "*")
@models_function("chainer.dataset", "*")
def _no_variables(flow: Flow, name: str, arguments: Arguments) -> Values:
    unmodelled(flow, name, arguments)
    return FOREIGN.alone
