"""Python 2's order of values of different types."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable
from typing import Any


class Comparable:
    """Orders as its value did in Python 2: `None`, then numbers, then by the name of the type."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: Comparable) -> Any:
        return _compare(operator.lt, self.value, other.value)

    def __le__(self, other: Comparable) -> Any:
        return _compare(operator.le, self.value, other.value)

    def __gt__(self, other: Comparable) -> Any:
        return _compare(operator.gt, self.value, other.value)

    def __ge__(self, other: Comparable) -> Any:
        return _compare(operator.ge, self.value, other.value)


def comparable(value: Any) -> Comparable:
    """A key for `sorted`, `min` and `max`, or an operand of `<`, among values of mixed types."""
    return Comparable(value)


def _compare(test: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    try:
        return test(a, b)
    except TypeError:
        if _rank(a) != _rank(b) or a is None:
            return test(_rank(a), _rank(b))
        if not isinstance(
            a, (list, tuple)
        ):  # Python 2 went by the address, or had rules of its own.
            raise
    return _compare(test, *next((x, y) for x, y in zip(a, b) if x is not y and x != y))


def _rank(value: Any) -> tuple[int, str]:
    if value is None:
        return 0, ""
    if isinstance(value, numbers.Number) or hasattr(type(value), "__float__"):
        return 1, ""
    return 2, type(value).__name__
