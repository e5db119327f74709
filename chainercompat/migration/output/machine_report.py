"""Reports for programs: one JSON object, or annotations for GitHub Actions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from chainercompat.migration.model import Tier
from chainercompat.migration.output.results import FileResult, Mode, RunResult
from chainercompat.migration.output.text_report import describe_error

DATA_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = {**DATA_ESCAPES, **str.maketrans({":": "%3A", ",": "%2C"})}


def as_json(results: RunResult) -> str:
    findings = [
        {
            "path": file.name,
            **asdict(finding.location),
            "new_line": file.new_line(finding),
            "rule": finding.rule,
            "message": finding.message,
            "tier": finding.tier.value,
        }
        for file, finding in results.findings(*Tier)
    ]
    report = {
        "files": [_file_entry(file) for file in results.files],
        "findings": findings,
        "skipped": [{"path": path, "reason": why} for path, why in results.skipped.items()],
        "notes": sorted(results.notes),
    }
    return json.dumps(report, indent=2)


def as_annotations(results: RunResult) -> Iterator[str]:
    for file in results.failed:
        yield _annotation("error", str(file.error), file=file.name, line=file.error_line)
    # Edits that were made need no attention; those that are still to be made do.
    tiers = list(Tier) if results.mode is Mode.PREVIEW else [Tier.MANUAL]
    for file, finding in results.findings(*tiers):
        level = "warning" if finding.tier is Tier.MANUAL else "notice"
        at = finding.location
        if at.cell is None:
            place = {"line": at.line, "col": at.column}
            yield _annotation(level, finding.message, file=file.name, **place, title=finding.rule)
        else:
            message = f"cell {at.cell}, line {at.line}: {finding.message}"
            yield _annotation(level, message, file=file.name, title=finding.rule)


def _file_entry(file: FileResult) -> dict[str, Any]:
    renamed = file.edit and file.edit.destination != file.path
    return {
        "path": file.name,
        "changed": file.changed,
        "error": describe_error(file) if file.error else None,
        "new_name": file.edit.new_name if file.edit and renamed else None,
        "origin": file.era.as_dict() if file.era else None,
    }


def _annotation(level: str, message: str, **properties: object) -> str:
    pairs = (
        f"{key}={str(value).translate(PROPERTY_ESCAPES)}"
        for key, value in properties.items()
        if value is not None
    )
    return f"::{level} {','.join(pairs)}::{message.translate(DATA_ESCAPES)}"
