"""`Call` is defined beside `File`, since each refers to the other."""

from chainercompat.migration.rules.files import Call

__all__ = ["Call"]
