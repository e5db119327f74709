"""Files that are not Python, and what a rule may say of them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class TextFile(NamedTuple):
    path: Path
    text: str

    def manual(self, offset: int, message: str) -> ManualAt:
        """A finding at this index of `text`."""
        line = self.text.count("\n", 0, offset) + 1
        return ManualAt(self.path, line, offset - self.text.rfind("\n", 0, offset), message)


class ManualAt(NamedTuple):
    """A risk for the owner to look at, in any file. Lines and columns count from 1."""

    path: Path
    line: int
    column: int
    message: str


def read_text(path: Path) -> TextFile:
    return TextFile(path, path.read_text(encoding="utf-8-sig", errors="replace"))
