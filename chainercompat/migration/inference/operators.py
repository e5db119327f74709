"""What arithmetic gives."""

from __future__ import annotations

import ast
import functools
import re

from chainercompat.migration.inference.containers import Collection, collection
from chainercompat.migration.inference.kinds import (
    ARRAY,
    ARRAYS,
    FLOAT,
    FLOAT_ARRAY,
    INT,
    INT_ARRAY,
    INTEGRAL,
    NONE,
    NUMBERS,
    OF_KNOWN_RANK,
    SHAPE,
    STR,
    VARIABLE,
    VARIABLES,
    Kind,
    Text,
    text,
)
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Flow,
    Value,
    Values,
    elements,
    union,
)

_PLACEHOLDER = re.compile(r"%[-\d.]*[a-z]|\{[^}]*\}")
_NUMERIC = NUMBERS | ARRAYS
_SCALARS = _NUMERIC | VARIABLES | {NONE, FOREIGN, UNKNOWN}


def formatted(template: str) -> Values:
    """The strings that a `%` or `format` template makes."""
    return text(_PLACEHOLDER.sub("*", template))


def may_be_fraction(operator: ast.operator, exponent: ast.expr) -> bool:
    """Whether it is a power whose exponent may be negative, which makes a float of two integers."""
    return isinstance(operator, ast.Pow) and not isinstance(exponent, ast.Constant)


def binary(flow: Flow, op: ast.operator, left: Values, right: Values, floors: bool) -> Values:
    """`floors` says that `/` of two integers gives an integer, as on Python 2."""
    divides = isinstance(op, ast.Div) and not floors
    if left <= _SCALARS and right <= _SCALARS:
        return _of_kinds(left, right, divides)
    strings = [value for value in left if value.is_a("builtins.str")] if right else []
    found = union([_extended(string, op) for string in strings])
    left = left.difference(strings)
    if left and right:
        found |= _of_collections(flow, left, right)
    return found | _of_kinds(_kinds(left), _kinds(right), divides)


def _extended(string: Value, op: ast.operator) -> Values:
    if isinstance(op, ast.Add) and isinstance(string, Text) and "*" not in string.pattern:
        return text(f"{string.pattern}*")
    return STR.alone


def _kinds(values: Values) -> Values:
    """All that counts of the operands that are no collections."""
    return frozenset(_kind(value) for value in values if not isinstance(value, Collection))


def _kind(value: Value) -> Value:
    if type(value) is Text:
        return STR
    return value if type(value) is Kind or value is FOREIGN else UNKNOWN


@functools.cache
def _of_kinds(left: Values, right: Values, divides: bool) -> Values:
    return union([_of_plain(a, b, divides) for a in left for b in right])


def _of_plain(left: Value, right: Value, divides: bool) -> Values:
    if left is NONE or right is NONE:
        return NOTHING
    if left in VARIABLES or right in VARIABLES:
        # Chainer v1 does not broadcast Variables, so the other operand has the same shape.
        return next((each for each in (left, right) if each in OF_KNOWN_RANK), VARIABLE).alone
    if left is SHAPE or left.is_a("builtins.list", "builtins.bytes"):
        return left.alone
    if left in _NUMERIC and right in _NUMERIC:
        is_array = left in ARRAYS or right in ARRAYS
        if divides or {left, right} & {FLOAT, FLOAT_ARRAY}:
            return (FLOAT_ARRAY if is_array else FLOAT).alone
        if left in INTEGRAL and right in INTEGRAL:
            return (INT_ARRAY if is_array else INT).alone
        return ARRAY.alone
    if right.is_a("builtins.str"):
        return STR.alone
    if all(each in _NUMERIC or each is FOREIGN for each in (left, right)):
        if FLOAT_ARRAY in (left, right):
            return FLOAT_ARRAY.alone
        return (
            frozenset({FLOAT, FLOAT_ARRAY}) if divides or FLOAT in (left, right) else FOREIGN.alone
        )
    return UNKNOWN.alone


def _of_collections(flow: Flow, left: Values, right: Values) -> Values:
    both = left | right
    kinds = {value.kind for value in both if isinstance(value, Collection)}
    if not kinds:
        return NOTHING
    found = NOTHING if ARRAYS.isdisjoint(both) else ARRAY.alone
    if not (left <= ARRAYS or right <= ARRAYS):
        contents = elements(flow, both - _NUMERIC - VARIABLES)
        found |= union([collection(flow, kind, contents) for kind in kinds])
    return found
