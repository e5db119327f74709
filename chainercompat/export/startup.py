"""Starts watching the script in its own process, without importing Chainer ahead of it."""

from __future__ import annotations

from pathlib import Path

from chainercompat.export import ExportError, handover
from chainercompat.export.choosing import NO_LINK
from chainercompat.export.intercepting import after_chainer_is_imported


def watch(folder: str) -> None:
    outcome = Path(folder, handover.OUTCOME_FILE)

    def start() -> None:
        from chainercompat.export.watching import Watcher

        outcome.unlink(missing_ok=True)
        Watcher(Path(folder)).start()

    handover.save(outcome, ExportError(NO_LINK))
    after_chainer_is_imported(start)
