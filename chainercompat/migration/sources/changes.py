"""What had to change before a file could be parsed."""

from __future__ import annotations

from typing import NamedTuple

PYTHON2_SYNTAX = "python2-syntax"
RESERVED_NAMES = "reserved-names"


class Change(NamedTuple):
    line: int
    column: int  # From 0.
    rule: str
    message: str
