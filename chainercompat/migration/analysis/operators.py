"""What arithmetic gives."""

from __future__ import annotations

import ast
import functools
import re

from chainercompat.migration.analysis.containers import Collection, collection
from chainercompat.migration.analysis.flow import Flow
from chainercompat.migration.analysis.kinds import (
    ARRAY,
    ARRAYS,
    BOOL,
    FLOAT,
    FLOAT_ARRAY,
    INT,
    INT_ARRAY,
    NONE,
    NUMBERS,
    OF_KNOWN_RANK,
    SHAPE,
    STR,
    VARIABLE,
    VARIABLES,
    Text,
    text,
)
from chainercompat.migration.analysis.values import FOREIGN, NOTHING, UNKNOWN, Value, Values, union

_PLACEHOLDER = re.compile(r"%[-\d.]*[a-z]|\{[^}]*\}")
_INTEGERS = frozenset({BOOL, INT, INT_ARRAY})
_NUMERIC = NUMBERS | ARRAYS
_SCALARS = _NUMERIC | VARIABLES | {NONE, FOREIGN, UNKNOWN}


def formatted(template: str) -> Values:
    """The strings that a `%` or `format` template makes."""
    return text(_PLACEHOLDER.sub("*", template))


def may_be_fraction(node: ast.BinOp) -> bool:
    """Whether it is a power such as `2 ** -n` or `10 ** e`, a float although both are integers."""
    if not isinstance(node.op, ast.Pow) or isinstance(node.right, ast.Constant):
        return False
    is_negated = any(isinstance(part, ast.USub) for part in ast.walk(node.right))
    return is_negated or (isinstance(node.left, ast.Constant) and node.left.value == 10)


def binary(flow: Flow, op: ast.operator, left: Values, right: Values, floors: bool) -> Values:
    """`floors` says that `/` of two integers gives an integer, as on Python 2."""
    divides = isinstance(op, ast.Div) and not floors
    if left <= _SCALARS and right <= _SCALARS:
        return _of_scalars(left, right, divides)
    return union([_apply(flow, op, a, b, divides) for a in _few(left) for b in _few(right)])


@functools.cache
def _of_scalars(left: Values, right: Values, divides: bool) -> Values:
    return union([_of_plain(a, b, divides) for a in left for b in right])


def _few(values: Values) -> Values:
    """Joining many strings with many strings would say little, at a high price."""
    if len(values) < 4:
        return values
    return frozenset(STR if type(value) is Text else value for value in values)


def _apply(flow: Flow, op: ast.operator, left: Value, right: Value, divides: bool) -> Values:
    if left.is_a("builtins.str"):
        if isinstance(op, ast.Add) and isinstance(left, Text) and "*" not in left.pattern:
            return text(left.pattern + "*")
        return STR.alone
    is_collection = isinstance(left, Collection) or isinstance(right, Collection)
    if is_collection and VARIABLES.isdisjoint((left, right)):
        return _of_collections(flow, left, right)
    return _of_plain(left, right, divides)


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
        if left in _INTEGERS and right in _INTEGERS:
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


def _of_collections(flow: Flow, left: Value, right: Value) -> Values:
    sides = [side for side in (left, right) if isinstance(side, Collection)]
    if left in ARRAYS or right in ARRAYS:
        return ARRAY.alone
    contents = union([side.elements(flow) for side in (left, right) if side not in NUMBERS])
    return collection(flow, sides[0].kind, contents)
