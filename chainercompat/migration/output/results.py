"""What a run of `migrate` did, or would do."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from pathlib import Path

from chainercompat.migration.model import Finding, Tier
from chainercompat.migration.output.journal import FileChange
from chainercompat.migration.project.era import Era


class Mode(enum.Enum):
    WRITE = "write"
    PREVIEW = "preview"
    UNDO = "undo"


@dataclass
class FileResult:
    path: Path
    name: str  # As the user spelled it.
    changed: bool = False
    edit: FileChange | None = None
    era: Era | None = None
    findings: tuple[Finding, ...] = ()
    lines: tuple[int, ...] = ()  # For each line of the new file, the line that it came from.
    error: str | None = None
    error_line: int | None = None

    def fail(self, cause: str, line: int | None = None) -> None:
        self.error, self.error_line = cause, line
        self.changed, self.edit, self.lines = False, None, ()
        self.findings = tuple(each for each in self.findings if each.tier is Tier.MANUAL)

    def new_line(self, finding: Finding) -> int:
        """Where the finding's line stands once the file is migrated."""
        line = finding.location.line
        if finding.location.cell is None and line in self.lines:
            # Lines put in front of a statement share its number, so the statement is the last.
            return len(self.lines) - self.lines[::-1].index(line)
        return line


@dataclass
class RunResult:
    mode: Mode
    files: list[FileResult] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # Why each path was passed over.
    notes: set[str] = field(default_factory=set)

    @property
    def changed(self) -> list[FileResult]:
        return [file for file in self.files if file.changed]

    @property
    def failed(self) -> list[FileResult]:
        return [file for file in self.files if file.error]

    def findings(self, *tiers: Tier) -> list[tuple[FileResult, Finding]]:
        return [(file, each) for file in self.files for each in file.findings if each.tier in tiers]
