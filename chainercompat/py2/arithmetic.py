"""Division, rounding and comparison as Python 2 did them."""

from __future__ import annotations

import math
import operator
from typing import Any

from chainercompat.py2.ordering import comparable


def div(a: Any, b: Any) -> Any:
    """`a / b`, rounded down if both are integers or arrays of integers."""
    return a // b if _is_integral(a) and _is_integral(b) else a / b


def idiv(a: Any, b: Any) -> Any:
    """`a /= b` likewise: an array is changed in place. Returns the new `a`."""
    if _is_integral(a) and _is_integral(b):
        a //= b
    else:
        a /= b
    return a


def round(number: Any, ndigits: int = 0) -> float:
    """Always a float, and halves go away from zero."""
    value, digits = float(number), operator.index(ndigits)
    if not math.isfinite(value) or digits > 323:
        return value
    numerator, denominator = abs(value).as_integer_ratio()
    up, down = (10**digits, 1) if digits >= 0 else (1, 10 ** min(-digits, 309))
    # In integers, so that only an exact half counts as one.
    units = (2 * numerator * up + denominator * down) // (2 * denominator * down)
    return math.copysign(units * down / up, value)


def cmp(a: Any, b: Any) -> int:
    """-1, 0 or 1. Values of different types are ordered as by `comparable`."""
    if a is None or b is None:
        return (a is not None) - (b is not None)
    return 0 if a == b else -1 if comparable(a) < comparable(b) else 1


def _is_integral(value: Any) -> bool:
    if isinstance(value, (int, float)):
        return isinstance(value, int)
    if isinstance(value, (list, tuple, range)):  # NumPy takes these as the other operand.
        return all(map(_is_integral, value))
    # pandas and Chainer have a dtype too, but never divided as integers.
    is_array = hasattr(value, "itemsize") and hasattr(value, "dtype")
    return is_array and value.dtype.kind in "biu"
