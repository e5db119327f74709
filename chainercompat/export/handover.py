"""What the command and the script's process tell each other, through a private folder."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chainercompat.export.report import Report

LINK_FILE = "link"
OUTCOME_FILE = "outcome"


@dataclass
class Exported:
    content: bytes
    report: Report
    source: str  # Which call of which link it is.


def save(path: Path, message: object) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(pickle.dumps(message))
    draft.replace(path)


def load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
