"""What the reader says of each array in a pair of files."""

from __future__ import annotations

import math
from typing import NamedTuple


class Entry(NamedTuple):
    key: str
    agrees: bool = False
    values: int = 0
    relative: float = math.inf
    original: str = ""
    candidate: str = ""
    is_text: bool = False  # Then `original` and `candidate` are the texts, not yet compared.
    is_readable: bool = True
    is_too_small: bool = False  # It agrees only because all its values are tiny.
