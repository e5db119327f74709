"""Finds the shim of a class that is known only at run time."""

from __future__ import annotations

from typing import Any

from chainercompat import v1


def counterpart(thing: Any) -> Any:
    """The class with v1's behaviour for a stock link or initializer. Anything else, as it is."""
    is_stock = isinstance(thing, type) and thing.__module__.startswith("chainer.")
    return getattr(v1, thing.__name__, thing) if is_stock else thing
