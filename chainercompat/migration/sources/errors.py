"""Why a file cannot be migrated."""

from __future__ import annotations

from pathlib import Path

from chainercompat.errors import ToolError


class Refusal(Exception):
    """Raised by the stages that see only text. It reaches callers as a `SourceError`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line


class SourceError(ToolError):
    """One file cannot be read or written back. The others are not affected."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path = path
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"
