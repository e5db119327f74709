"""Keep the order in which `argsort` left equal integers.

NumPy 1.25 sorts with vector instructions, and orders ties in another way on each kind of
processor. Sorting sentences by length then gives other batches. Floats seldom tie, and are left,
but for distances between points, which do on a grid.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.kinds import BOOL, INT, INT_ARRAY
from chainercompat.migration.queries.syntax import argument, called_name, last_name
from chainercompat.migration.queries.variables import mentions
from chainercompat.migration.rules import File, Fix, Manual, Replace, Results, Rule, call_of, shim

from .._shared.floats import is_floating
from ._names import numpy_name
from ._origins import ingredients, origins

rule = Rule(
    before="order = np.argsort([len(words) for words in sentences])",
    after="order = v1.argsort([len(words) for words in sentences])",
)

_INTEGERS = frozenset({BOOL, INT, INT_ARRAY})
_COUNTERS = ("len", "bincount", "count_nonzero")
_WITH_REPEATS = ("find", "nonzero", "cdist", "pdist", "pairwise_distances", "euclidean_distances")
_PERMUTATIONS = ("argsort", "permutation", "arange")
_MESSAGE = "NumPy now puts equal keys in another order"


@rule.attributes("argsort")
def check(function: ast.Attribute, file: File) -> Results:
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
        yield Fix(call, _MESSAGE, Replace(call, call_of(shim("argsort"), *arguments, **axis)))


def _may_tie(keys: ast.expr, file: File) -> bool:
    makers = [called_name(each) for each in origins(keys, file)]
    if all(maker in _PERMUTATIONS for maker in makers):
        return False
    parts = list(ingredients(keys, file))
    if any(called_name(part) in _WITH_REPEATS for part in parts) or _is_unpacked_index(keys, file):
        return True
    if is_floating(keys, file):
        return False
    values = file.values(keys)
    values |= file.facts.elements(frozenset(it for it in values if isinstance(it, Collection)))
    if not _INTEGERS.isdisjoint(values):
        return True
    return any(last_name(part) in _COUNTERS for part in parts)


def _is_unpacked_index(keys: ast.expr, file: File) -> bool:
    """The `rows` of `rows, columns = matrix.nonzero()`."""
    statements = map(file.statement, mentions(keys, file, ast.Store))
    return any(called_name(getattr(it, "value", None)) in _WITH_REPEATS for it in statements)
