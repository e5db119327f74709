"""Finds what NumPy has removed in Cython files, which no rule can read."""

from __future__ import annotations

import re
from pathlib import Path

from chainercompat.migration.model import Finding, Location, Tier

RULE = "numpy-names"
_SUCCESSORS = {
    "float": "float",
    "int": "int",
    "object": "object",
    "int_t": "np.intp_t",
    "long_t": "np.int64_t",
}
_REMOVED = re.compile(rf"\b(?:c?np|numpy)\.({'|'.join(_SUCCESSORS)})\b")


def removed_names(path: Path) -> Finding | None:
    """One finding for the whole file, at the first such name."""
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    uses = [
        (number, match)
        for number, line in enumerate(lines, start=1)
        for match in _REMOVED.finditer(line.partition("#")[0])
    ]
    if not uses:
        return None
    advice = dict.fromkeys(f"`{_SUCCESSORS[match[1]]}` for `{match[0]}`" for _, match in uses)
    message = f"Cython is not migrated, and NumPy has removed names here: write {', '.join(advice)}"
    number, first = uses[0]
    return Finding(Location(number, first.start() + 1), RULE, message, Tier.MANUAL)
