"""Keeps `--from` and `--from-python` from redating a file whose edits rest on another era."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration.model import Detected
from chainercompat.migration.output.originals import find_originals
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.era import FLAGS, LATEST, Era

_TODAY = {"Chainer": LATEST, "Python": 3}


def eras_to_record(
    eras: Mapping[Path, Era],
    record: Record,
    stores: Collection[Path],
    is_selected: Callable[[Path], bool],
) -> dict[Path, Era]:
    """`eras`, but a migrated file keeps its own. Raises if a selected file would be spoiled."""
    contradicted = [
        (path, subject, recorded)
        for path in sorted(record.migrated & eras.keys())
        for subject, recorded in record.eras[path].by_subject.items()
        if eras[path].by_subject[subject].version != recorded.version
        and _edits_rest_on(recorded, subject)
        and not (subject == "Chainer" and path in record.without_chainer_edits)
    ]
    originals = find_originals(stores) if contradicted else []
    unmigrated_again = {each.current for each in originals if each.is_superseded}
    kept = dict(eras)
    for path, subject, recorded in contradicted:
        if path in unmigrated_again:
            continue
        given = eras[path].by_subject[subject].version
        # It is true that migrated code is today's, unless the migration rested on a wrong guess.
        if is_selected(path) and (given != _TODAY[subject] or recorded.is_guess):
            raise ToolError(
                f"`{FLAGS[subject]} {given}` comes too late: {os.path.relpath(path)} was migrated "
                f"as {subject} {recorded.version} code, and those edits would stay. Run `migrate "
                "--undo` first, or restore the original files and remove .chainercompat/record.json"
            )
        kept[path] = kept[path].with_version(subject, recorded)
    return kept


def _edits_rest_on(recorded: Detected, subject: str) -> bool:
    if recorded.is_provisional or (subject, recorded.version) == ("Chainer", LATEST):
        return False
    return recorded.is_acted_on or not recorded.is_guess
