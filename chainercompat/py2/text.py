"""Python 2's `str` is either `str` or `bytes` now, depending on where it was read."""

from __future__ import annotations

from typing import Any


def decode(value: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """`value.decode(..)`, unless Python 3 has made text of it already."""
    return value if isinstance(value, str) else value.decode(encoding, errors)


def as_bytes(value: Any) -> Any:
    """The bytes of a `str` that `load_pickle` has made text of. Anything else stays as it is."""
    return value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value
