"""The `chainer.Parameter(..)` that equals what v1 made from a shape."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.kinds import INT, INTEGRAL, NONE, SHAPE
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import function_name_at
from chainercompat.migration.queries.links import lazy_names
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import Call, Code, File, Ref, call_of

_PARAMETER = Ref("chainer.Parameter")


def parameter_of_keyword(value: ast.expr, file: File) -> Code | None:
    """`Link(W=value)`, where the value is a shape or a pair of a shape and a dtype.

    None if the code does not show which.
    """
    if not isinstance(value, (ast.Tuple, ast.List)):
        is_shape = file.values(value) <= {INT, SHAPE} or isinstance(value, ast.BinOp)
        return _unfilled(value, None, file) if is_shape else None
    if len(value.elts) != 2 or _is_size(value.elts[1], file):
        return _unfilled(value, None, file)
    first, second = value.elts
    is_pair = _is_shape(first, file) or _is_dtype(second, file)
    return _unfilled(first, second, file) if is_pair else None


def parameter_of_add_param(call: Call, file: File) -> Code | None:
    # Later, the link may be on a GPU, or the parameter one that was declared lazy.
    in_constructor = function_name_at(call.node, file) == "__init__"
    name = literal(call.get("name"))
    if "shape" not in call or not in_constructor or name in file.project.ask(lazy_names):
        return None
    initializers = call.values("initializer")
    if initializers <= NONE.alone:
        return _unfilled(call["shape"], call.get("dtype"), file)
    # With an initializer, v1 ignored the dtype.
    if _is_default(call.get("dtype"), file) or initializers.isdisjoint({NONE, UNKNOWN}):
        return call_of(_PARAMETER, call["initializer"], call["shape"])
    return None


def _unfilled(shape: ast.expr, dtype: ast.expr | None, file: File) -> Code:
    if dtype is None or _is_default(dtype, file):
        return call_of(_PARAMETER, shape=shape)
    return call_of(_PARAMETER, call_of(Ref("chainer.initializers.NaN"), dtype), shape)


def _is_default(dtype: ast.expr | None, file: File) -> bool:
    return dtype is None or file.name_of(dtype) == "numpy.float32"


def _is_size(node: ast.expr, file: File) -> bool:
    return isinstance(node, ast.BinOp) or file.values(node) <= INTEGRAL


def _is_shape(node: ast.expr, file: File) -> bool:
    return isinstance(node, (ast.Tuple, ast.List)) or file.values(node) == SHAPE.alone


def _is_dtype(node: ast.expr, file: File) -> bool:
    return all(
        value.is_a("builtins.str")
        or (isinstance(value, External) and value.package in ("builtins", "numpy", "cupy"))
        for value in file.values(node)
    )
