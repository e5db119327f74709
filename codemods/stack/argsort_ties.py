"""Keep the order in which `argsort` left equal integers.

Since NumPy 1.25, equal keys come out in an order that depends on the processor. Sorting sentences
by length then gives other batches. Floats seldom tie, so most sorts of floats are left alone. Two
kinds do get the shim: distances between points, which tie on a grid, and a network's float32
scores, which tie when they saturate or where an image is flat. Code for Chainer 2 or later
gets the same function as `old_numpy.argsort`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import NUMPY
from chainercompat.migration.queries.array_calls import library_names, numpy_name
from chainercompat.migration.queries.array_types import INTEGERS
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.queries.definitions import (
    ingredients,
    origins,
    reaching_definitions,
    returned_values,
)
from chainercompat.migration.queries.library_use import predates
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules import (
    Applies,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="order = np.argsort([len(words) for words in sentences])",
    after="order = v1.argsort([len(words) for words in sentences])",
    applies=Applies.ALWAYS,
)

_SHIM = "chainercompat.old_numpy.argsort"
_COUNTS = frozenset({"builtins.len", "numpy.bincount", "numpy.count_nonzero"})
# Indices and distances.
_WITH_REPEATS = frozenset(
    {"numpy.nonzero", "numpy.ndarray.nonzero", "scipy.sparse.find"}
    | {f"scipy.spatial.distance.{name}" for name in ("cdist", "pdist")}
    | {f"sklearn.metrics.{name}_distances" for name in ("pairwise", "euclidean")}
    | {f"sklearn.metrics.pairwise.{name}_distances" for name in ("pairwise", "euclidean")}
)
_PERMUTATIONS = frozenset(
    {"numpy.argsort", "numpy.ndarray.argsort", "chainercompat.v1.argsort"}
    | {_SHIM, "numpy.arange", "numpy.random.permutation"}
)
_MESSAGE = "NumPy now puts equal keys in another order"


@rule.attributes("argsort")
def check(function: ast.Attribute, file: File) -> Results:
    if file.chainer > 1 and not predates(file, NUMPY["1.25"]):
        return
    is_method = numpy_name(function, file) is None
    if not file.is_called(function) or (is_method and file.name_of(function.value)):
        return
    call = file.parent(function)
    arguments = [function.value, *call.args] if is_method else call.args
    names_kind = len(arguments) > 2 or any(each.arg != "axis" for each in call.keywords)
    if names_kind or not arguments or not _may_tie(arguments[0], file):
        return
    if file.plain:
        yield Manual(call, f"{_MESSAGE}; `kind='stable'` gives one order everywhere")
    else:
        axis = {"axis": given} if (given := argument(call, None, "axis")) else {}
        old_sort = shim("argsort") if file.chainer == 1 else Ref(_SHIM)
        yield Fix(call, _MESSAGE, Replace(call, call_of(old_sort, *arguments, **axis)))


def _may_tie(keys: ast.expr, file: File) -> bool:
    if all(_calls(_PERMUTATIONS, *origin) for origin in origins(keys, file)):
        return False
    parts = list(ingredients(keys, file))
    # With `rows, columns = matrix.nonzero()`, the call is no ingredient of `rows`.
    unpacked = (file.parent(file.parent(it)) for it, _ in reaching_definitions(keys, file))
    if any(_calls(_WITH_REPEATS, getattr(each, "value", None), file) for each in unpacked):
        return True
    if any(_calls(_WITH_REPEATS, *part) or _is_squared_difference(*part) for part in parts):
        return True
    if any(_is_array_of_variable(*part) for part in parts):
        return True
    found = array_type(keys, file)
    if found.is_floating:
        return False
    return not found.dtypes.isdisjoint(INTEGERS) or any(_calls(_COUNTS, *part) for part in parts)


def _is_array_of_variable(node: ast.AST, file: File) -> bool:
    if not isinstance(node, ast.Attribute):
        return False
    return node.attr in ("data", "array") and file.may_be_variable(node.value)


def _is_squared_difference(node: ast.AST, file: File) -> bool:
    """`(a - b) ** 2`, of which distances are made, or a call of a function that returns some."""
    results = filter(None, returned_values(node, file)) if isinstance(node, ast.Call) else ()
    parts = [node, *(part for result in results for part, _ in ingredients(*result))]
    powers = (it for it in parts if isinstance(it, ast.BinOp) and isinstance(it.op, ast.Pow))
    return any(isinstance(getattr(power.left, "op", None), ast.Sub) for power in powers)


def _calls(names: frozenset[str], node: ast.AST | None, file: File) -> bool:
    return isinstance(node, ast.Call) and not names.isdisjoint(library_names(node, file))
