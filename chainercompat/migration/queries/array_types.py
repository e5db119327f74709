"""What is known of the dtype and the rank of a number, an array or a Variable."""

from __future__ import annotations

import math
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from chainercompat.migration.inference import kinds
from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.values import Values

_HIGHEST_RANK = 6  # Ends loops that add an axis at each turn.


class Dtype(Enum):
    """In the order of promotion: arithmetic gives the later of its operands' dtypes."""

    ZERO = auto()  # The literal 0, with which sums of floats start too.
    PYTHON_INT = auto()
    INTEGER = auto()  # Masks count as integers.
    PYTHON_FLOAT = auto()
    UNKNOWN = auto()
    FLOAT = auto()  # Of unknown width.
    FLOAT32 = auto()  # Or narrower.
    FLOAT64 = auto()


FLOATS = frozenset({Dtype.PYTHON_FLOAT, Dtype.FLOAT, Dtype.FLOAT32, Dtype.FLOAT64})
INTEGERS = frozenset({Dtype.ZERO, Dtype.PYTHON_INT, Dtype.INTEGER})
PYTHON_NUMBERS = frozenset({Dtype.ZERO, Dtype.PYTHON_INT, Dtype.PYTHON_FLOAT})
_WIDE_NUMPY = frozenset({Dtype.INTEGER, Dtype.FLOAT64})
# What the old NumPy took a scalar for, beside an array.
_BESIDE_ARRAY = {Dtype.FLOAT64: Dtype.PYTHON_FLOAT}


class ArrayType(NamedTuple):
    """Every dtype that a value may have, and the bounds of its number of axes."""

    dtypes: frozenset[Dtype]
    min_rank: int = 0
    max_rank: float = math.inf
    has_unit_axis: bool = False  # It may come from an array of a shape such as `(n, 1)`.

    @property
    def is_floating(self) -> bool:
        """Also true of a sum that is the integer 0 until the first float is added to it."""
        dtypes = self.dtypes - {Dtype.ZERO}
        return bool(dtypes) and dtypes <= FLOATS

    @property
    def is_scalar(self) -> bool:
        return self.max_rank == 0

    @property
    def is_wide_numpy_scalar(self) -> bool:
        """As `np.sqrt(2)` is: one number, which NumPy 2 lets widen a float32 array."""
        numpy_dtypes = self.dtypes - PYTHON_NUMBERS
        return self.is_scalar and bool(numpy_dtypes) and numpy_dtypes <= _WIDE_NUMPY

    def with_rank(self, least: int, most: float) -> ArrayType:
        least = min(max(least, 0), _HIGHEST_RANK)
        most = math.inf if most > _HIGHEST_RANK else max(most, least)
        return self._replace(min_rank=least, max_rank=most)

    def with_added_axes(self, count: int) -> ArrayType:
        return self.with_rank(self.min_rank + count, self.max_rank + count)


def of_dtype(dtype: Dtype) -> ArrayType:
    return ArrayType(frozenset({dtype}), max_rank=0 if dtype in PYTHON_NUMBERS else math.inf)


ANY = of_dtype(Dtype.UNKNOWN)
NO_VALUE = ArrayType(frozenset(), max_rank=0)  # Of None, and of a cycle not yet gone round.
_SOME_VARIABLE = ArrayType(frozenset({Dtype.FLOAT32, Dtype.UNKNOWN}))
_OF_KIND: dict[object, ArrayType] = {
    kinds.NONE: NO_VALUE,
    kinds.BOOL: of_dtype(Dtype.PYTHON_INT).with_rank(0, math.inf),  # Also what a mask is taken for.
    kinds.INT: of_dtype(Dtype.PYTHON_INT),
    kinds.FLOAT: of_dtype(Dtype.PYTHON_FLOAT),
    kinds.SHAPE: of_dtype(Dtype.PYTHON_INT).with_rank(1, 1),
    kinds.INT_ARRAY: of_dtype(Dtype.INTEGER),
    kinds.FLOAT_ARRAY: of_dtype(Dtype.FLOAT),
    kinds.PARAMETER: of_dtype(Dtype.FLOAT32),
    kinds.VARIABLE: _SOME_VARIABLE,
    kinds.INPUT: _SOME_VARIABLE,
    kinds.VECTOR: _SOME_VARIABLE.with_rank(1, 1),
    kinds.MATRIX: _SOME_VARIABLE.with_rank(2, 2),
}


def of_values(values: Values, facts: Facts, depth: int = 0) -> ArrayType:
    """What the inference alone tells. A list counts as the array that it would make."""
    lists = frozenset(value for value in values if isinstance(value, Collection))
    types = [_OF_KIND.get(value, ANY) for value in values - lists]
    if lists and depth < _HIGHEST_RANK:
        types.append(of_values(facts.elements(lists), facts, depth + 1).with_added_axes(1))
    elif lists:
        types.append(ANY)
    return join(types)


def narrowed(found: ArrayType, other: ArrayType) -> ArrayType:
    """One account of a value, with its gaps filled from another."""
    if not found.dtypes or not other.dtypes:
        return found
    if Dtype.UNKNOWN in found.dtypes:
        found = found._replace(dtypes=found.dtypes - {Dtype.UNKNOWN} | other.dtypes)
    return found.with_rank(max(found.min_rank, other.min_rank), min(found.max_rank, other.max_rank))


def join(alternatives: Iterable[ArrayType]) -> ArrayType:
    """The type of what may be any one of these."""
    types = [each for each in alternatives if each.dtypes]
    if len(types) < 2:
        return types[0] if types else NO_VALUE
    dtypes, least, most, has_unit_axis = zip(*types)
    return ArrayType(frozenset().union(*dtypes), min(least), max(most), any(has_unit_axis))


def broadcast(left: ArrayType, right: ArrayType) -> ArrayType:
    """The type of their sum, by the rules of NumPy 1."""
    pairs = ((a, b) for a in _operand_dtypes(left, right) for b in _operand_dtypes(right, left))
    return ArrayType(
        frozenset(_promote(a, b) for a, b in pairs),
        max(left.min_rank, right.min_rank),
        max(left.max_rank, right.max_rank),
        left.has_unit_axis or right.has_unit_axis,
    )


def _operand_dtypes(operand: ArrayType, other: ArrayType) -> set[Dtype]:
    dtypes = operand.dtypes - {Dtype.ZERO} if operand.is_floating else operand.dtypes
    if operand.is_scalar and not other.is_scalar:
        return {_BESIDE_ARRAY.get(dtype, dtype) for dtype in dtypes}
    return {Dtype.PYTHON_INT if dtype is Dtype.ZERO else dtype for dtype in dtypes}


def _promote(first: Dtype, second: Dtype) -> Dtype:
    pair = {first, second}
    if pair == {Dtype.PYTHON_FLOAT, Dtype.INTEGER}:
        return Dtype.FLOAT64
    if Dtype.UNKNOWN in pair and pair & {Dtype.PYTHON_FLOAT, Dtype.FLOAT64}:
        return Dtype.FLOAT
    return max(pair, key=lambda dtype: dtype.value)


def in_numpy(operand: ArrayType) -> ArrayType:
    """What NumPy makes of Python's numbers."""
    wider = {Dtype.ZERO: Dtype.INTEGER, Dtype.PYTHON_INT: Dtype.INTEGER}
    wider[Dtype.PYTHON_FLOAT] = Dtype.FLOAT64
    dtypes = operand.dtypes - {Dtype.ZERO} if operand.is_floating else operand.dtypes
    return operand._replace(dtypes=frozenset(wider.get(dtype, dtype) for dtype in dtypes))


def floated(operand: ArrayType) -> ArrayType:
    return broadcast(operand, of_dtype(Dtype.PYTHON_FLOAT))
