"""Python 2's `str` is either `str` or `bytes` now, depending on where it was read."""

from __future__ import annotations

from typing import Any


def decode(value: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """`value.decode(..)`, unless Python 3 has made text of it already."""
    return value if isinstance(value, str) else value.decode(encoding, errors)
