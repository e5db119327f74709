"""Puts the originals back."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from chainercompat.migration.output.journal import plan_file
from chainercompat.migration.output.originals import (
    Original,
    holds_any_text,
    with_several_originals,
)
from chainercompat.migration.output.record import STORE, Record
from chainercompat.migration.output.writing import Conflict, beside, remove_leftovers


def restore(originals: Iterable[Original], stores: Collection[Path]) -> dict[Path, str]:
    """Returns why any file was refused. A store with nothing left to remember is removed."""
    failures, restored = {}, []
    for root in stores:
        plan_file(root).unlink(missing_ok=True)
    for original in originals:
        try:
            remove_leftovers(original.path)
            original.restore()
            restored.append(original)
        except Conflict as conflict:
            failures[original.path] = str(conflict)
        except OSError as error:
            failures[original.path] = f"cannot restore the file: {error.strerror}"
    names = {path for each in restored for path in (each.path, beside(each.path, each.new_name))}
    for root in stores:
        Record(root).forget(names)
    # A checkout can bring the migration back, and another original would then pass for its own.
    contested = with_several_originals(stores)
    for original in restored:
        if original.path not in contested:
            original.discard()
    for root in stores:
        if not (Record(root).migrated or holds_any_text(root)):
            shutil.rmtree(root / STORE)
    return failures
