"""Writes the file whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path

from chainercompat.export import ExportError


def require_writable(file: Path) -> None:
    if file.is_dir():
        raise ExportError(f"cannot write {file}: it is a folder")
    if not file.resolve().parent.is_dir():
        raise ExportError(f"cannot write {file}: there is no folder {file.parent}")


def write(file: Path, content: bytes) -> None:
    target = file.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise ExportError(f"cannot write {file}: {error.strerror}") from error
