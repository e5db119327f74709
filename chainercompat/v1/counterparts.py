"""Finds the shim of a class or function that is known only at run time."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from chainercompat import v1


def counterpart(thing: Any) -> Any:
    """What has v1's behaviour for a stock class or function. Anything else, as it is."""
    is_stock = isinstance(thing, (type, FunctionType)) and thing.__module__.startswith("chainer.")
    return getattr(v1, thing.__name__, thing) if is_stock else thing
