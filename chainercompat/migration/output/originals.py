"""The first version of every edited file, kept for `verify` and `--undo`."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration.output.record import STORE
from chainercompat.migration.output.writing import (
    Conflict,
    Write,
    beside,
    digest,
    require_vacant,
    write_atomically,
)


@dataclass(frozen=True)
class Original:
    root: Path
    path: Path  # Where the file stood.
    new_name: str
    written: tuple[str, ...] = ()  # Digests of the versions that hold no edit by hand.

    @functools.cached_property
    def copy(self) -> Path:
        """The file with the original bytes. Its suffix hides it from linters and test runners."""
        return _folder(self.root) / f"{self.path.relative_to(self.root)}.orig"

    @property
    def current(self) -> Path:
        """Where the file stands now."""
        renamed = beside(self.path, self.new_name)
        return renamed if renamed.exists() else self.path

    @classmethod
    def keep(cls, root: Path, path: Path, data: bytes, write: Write = write_atomically) -> Original:
        original = cls(root, path, path.name, (digest(data),))
        if not original.copy.parent.is_dir():
            original.copy.parent.mkdir(parents=True, exist_ok=True)
        write(original.copy, data, like=path)
        return original

    def note_edit(
        self, before: bytes, after: bytes, new_name: str, write: Write = write_atomically
    ) -> None:
        # Once the user has edited the file, undoing a later migration would lose their work.
        written = {*self.written, digest(after)} if digest(before) in self.written else self.written
        notes = {"new_name": new_name, "written": sorted(written)}
        write(self.copy.with_suffix(".json"), json.dumps(notes).encode())

    def restore(self) -> None:
        current = self.current
        found = digest(current.read_bytes()) if current.exists() else None
        if found not in self.written:
            cause = "edited by hand" if found else "moved or deleted"
            kept = os.path.relpath(self.copy)
            raise Conflict(f"was {cause} since it was migrated; the original is {kept}")
        if current != self.path:
            require_vacant(self.path)
            os.renames(current, self.path)
        data = self.copy.read_bytes()
        if digest(data) != found:
            write_atomically(self.path, data, like=self.path, replacing=found)

    def discard(self) -> None:
        self.copy.with_suffix(".json").unlink()
        self.copy.unlink()


def find_originals(roots: Iterable[Path]) -> list[Original]:
    return [
        _read(root, notes)
        for root in sorted(roots)
        for notes in sorted(_folder(root).rglob("*.json"))
        if notes.with_suffix(".orig").is_file()
    ]


def _folder(root: Path) -> Path:
    return root / STORE / "originals"


def _read(root: Path, notes: Path) -> Original:
    path = root / notes.relative_to(_folder(root)).with_suffix("")
    try:
        content = json.loads(notes.read_bytes())
        return Original(root, path, content["new_name"], tuple(content["written"]))
    except (ValueError, LookupError, TypeError) as error:
        raise ToolError(f"{notes} is damaged ({error!r}): delete it") from error
