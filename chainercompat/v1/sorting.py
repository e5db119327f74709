"""NumPy's order of ties in the days of v1."""

from chainercompat.old_numpy import argsort

__all__ = ["argsort"]
