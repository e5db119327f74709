"""Whether values that are put in order may be of types that only Python 2 could compare."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.containers import Collection, Mapping
from chainercompat.migration.inference.definitions import RESULT, Bound, Function
from chainercompat.migration.inference.kinds import ARRAYS, NONE, NUMBERS, SHAPE, STRINGS
from chainercompat.migration.inference.values import NOTHING, Value, Values, union
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.rules.files import File

_MOST_DEPTH = 3
_ITEMS = ("items", "iteritems", "viewitems")


def are_mixed(values: Values, file: File, depth: int = _MOST_DEPTH) -> bool:
    """Also by their elements. What the analysis does not know counts for no type."""
    if len(set(filter(None, map(_family, values)))) > 1:
        return True
    sequences = [each for each in values if isinstance(each, Collection) and each.kind != "set"]
    if not depth or not sequences:
        return False
    if all(each.slots for each in sequences):
        width = max(each.slots or 0 for each in sequences)
        parts = [_slot(values, index, file) for index in range(width)]
    else:
        parts = [file.facts.elements(frozenset(each for each in sequences if each.kind == "list"))]
    return any(are_mixed(part, file, depth - 1) for part in parts)


def sort_keys(items: ast.expr, key: ast.expr | None, file: File) -> Values:
    """What is compared when the elements of `items` are put in order."""
    elements = file.facts.elements(file.values(items))
    if key is None and isinstance(items, ast.Call) and method_name(items) in _ITEMS:
        return _slot(elements, 0, file)  # No two are equal, so the values are never reached.
    return keys_of(elements, key, file)


def keys_of(elements: Values, key: ast.expr | None, file: File) -> Values:
    if key is None:
        return elements
    if isinstance(key, ast.Lambda):
        return file.values(key.body)
    if isinstance(key, ast.Call) and is_call_of(key, file, "operator.itemgetter"):
        index = getattr(key.args[0], "value", None) if len(key.args) == 1 else None
        return _slot(elements, index, file) if isinstance(index, int) else NOTHING
    functions = (each.function if isinstance(each, Bound) else each for each in file.values(key))
    return union([file.facts.flow.read(it, RESULT) for it in functions if isinstance(it, Function)])


def _slot(values: Values, index: int, file: File) -> Values:
    tuples = (each for each in values if isinstance(each, Collection))
    read = file.facts.flow.read
    return union([read(it, index % it.slots) for it in tuples if it.slots and index < it.slots])


def _family(value: Value) -> str | None:
    if value is NONE:
        return "None"
    if value in NUMBERS or value in ARRAYS:
        return "number"
    if value in (SHAPE, STRINGS):
        return "tuple" if value is SHAPE else "list"
    if isinstance(value, Mapping):
        return "dict"
    if isinstance(value, Collection):
        return value.kind if value.kind in ("list", "tuple") else None
    return "str" if value.is_a("builtins.str") else None
