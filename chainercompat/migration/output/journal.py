"""Applies a run's edits as one plan, which the next run finishes if this one is cut short.

Planning again would not do: a half-migrated project need not yield the facts that the whole did.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from chainercompat.migration.model import Options
from chainercompat.migration.output.originals import Original, find_originals
from chainercompat.migration.output.record import STORE, Record
from chainercompat.migration.output.writing import (
    Conflict,
    Draft,
    beside,
    digest,
    remove_leftovers,
    require_vacant,
    write_atomically,
    writing_together,
)
from chainercompat.migration.project.era import Era

_BATCH = 40  # Each edit holds two files open, and macOS allows 256.


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes
    after: bytes
    new_name: str

    @property
    def destination(self) -> Path:
        return beside(self.path, self.new_name)

    def draft(self) -> Draft:
        return Draft(self.path, self.after, like=self.path)

    def apply(self, draft: Draft | None = None) -> None:
        """Can be repeated after being stopped at any point."""
        if self.destination != self.path:
            require_vacant(self.destination)
        if self.path.read_bytes() != self.after:
            with draft or self.draft() as written:
                written.publish(replacing=digest(self.before))
        if self.destination != self.path:
            os.renames(self.path, self.destination)


class Journal:
    def __init__(self, root: Path, options: Options) -> None:
        self._root = root
        self._file = plan_file(root)
        self._options = json.dumps(asdict(options), default=sorted)

    def commit(
        self, edits: Sequence[FileChange], eras: Mapping[Path, Era], stores: Iterable[Path]
    ) -> dict[Path, str]:
        """Saves the record, the originals and the plan, then edits. Returns why any edit failed."""
        moved = {edit.destination: eras[edit.path] for edit in edits}
        Record(self._root).add({**moved, **eras}, migrated=moved)
        kept = {original.current: original for original in find_originals(stores)}
        batches = [edits[start : start + _BATCH] for start in range(0, len(edits), _BATCH)]
        for batch in batches:
            with writing_together() as write:
                for edit in batch:
                    path, before = edit.path, edit.before
                    original = kept.get(path)
                    if not (original and original.is_continued_by(before, edit.after)):
                        original = Original.keep(self._root, path, before, write)
                    original.note_edit(before, edit.after, edit.new_name, write)
        write_atomically(self._file, self._as_json(edits))
        failures: dict[Path, str] = {}
        for batch in batches:
            _apply(batch, failures)
        if not failures:
            self._file.unlink(missing_ok=True)
        return failures

    def resume(self, wanted: Callable[[Path], bool]) -> list[FileChange]:
        """Applies what is left of a plan made with the same options, and returns that."""
        applied = []
        plan = self._load()
        edits = [edit for edit in plan if wanted(edit.path)]
        for edit in edits:
            # A file that cannot take its edit is planned afresh, and any error is reported then.
            with suppress(OSError, Conflict):
                remove_leftovers(edit.path)
                if edit.path.read_bytes() != edit.after or edit.destination != edit.path:
                    edit.apply()
                    applied.append(edit)
        if plan and edits == plan:
            self._file.unlink(missing_ok=True)
        return applied

    def _as_json(self, edits: Sequence[FileChange]) -> Iterator[bytes]:
        """Row by row, since the whole is twice the size of the project."""
        yield f"{{{json.dumps(self._options)}: [".encode()
        for index, edit in enumerate(edits):
            # Latin-1 carries any bytes through JSON.
            texts = edit.before.decode("latin-1"), edit.after.decode("latin-1")
            row = os.path.relpath(edit.path, self._root), *texts, edit.new_name
            yield b", " * bool(index) + json.dumps(row).encode()
        yield b"]}"

    def _load(self) -> list[FileChange]:
        try:
            rows = json.loads(self._file.read_bytes())[self._options]
        except (OSError, ValueError, KeyError):
            return []
        return [
            FileChange(
                (self._root / name).resolve(), old.encode("latin-1"), new.encode("latin-1"), moved
            )
            for name, old, new, moved in rows
        ]


def _apply(edits: Sequence[FileChange], failures: dict[Path, str]) -> None:
    with ExitStack() as stack:
        drafts = []
        for edit in edits:
            with _noting_failure(edit.path, failures):
                drafts.append((edit, stack.enter_context(edit.draft())))
        for edit, draft in drafts:
            with _noting_failure(edit.path, failures):
                edit.apply(draft)


@contextmanager
def _noting_failure(path: Path, failures: dict[Path, str]) -> Iterator[None]:
    try:
        yield
    except Conflict as conflict:
        failures[path] = str(conflict)
    except OSError as error:
        failures[path] = f"cannot write the file: {error.strerror}"


def plan_file(root: Path) -> Path:
    return root / STORE / "plan.json"
