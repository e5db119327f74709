"""Every text that `migrate` overwrote, kept for `verify` and `--undo`.

A file can be migrated more than once from different originals: after a checkout and an edit, or on
another branch. The newest original lies in `originals/` and the others in `earlier/`. Which one
counts is decided by what the file holds now.
"""

from __future__ import annotations

import functools
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration.output import ancestry
from chainercompat.migration.output.record import STORE, Record
from chainercompat.migration.output.writing import (
    Conflict,
    Write,
    beside,
    digest,
    require_vacant,
    write_atomically,
)

NEWEST, EARLIER = "originals", "earlier"
_NOTES, _MIGRATED = ".json", ".migrated"


@dataclass(frozen=True)
class Original:
    root: Path
    path: Path  # Where the file stood.
    new_name: str
    written: tuple[str, ...] = ()  # Digests of the versions that hold no edit by hand.
    shelf: str = NEWEST  # Its folder in the store.

    @functools.cached_property
    def copy(self) -> Path:
        """The file with the original bytes. Its suffix hides it from linters and test runners."""
        return self.root / STORE / self.shelf / f"{self.path.relative_to(self.root)}.orig"

    @property
    def current(self) -> Path:
        """Where the file stands now."""
        renamed = beside(self.path, self.new_name)
        return renamed if renamed.exists() else self.path

    @property
    def is_superseded(self) -> bool:
        """Whether the file has gone back to unmigrated code, as a checkout does to it."""
        is_back = self.current == self.path and _content(self.path) == self.copy.read_bytes()
        return is_back or self.is_left_behind

    @property
    def is_left_behind(self) -> bool:
        """Whether the tree holds nothing of this migration, not even the untouched original."""
        if self.current.exists():
            return self._is_forked
        # The record is committed, so on another branch it does not name the file.
        return beside(self.path, self.new_name) not in Record(self.root).migrated

    @property
    def _is_forked(self) -> bool:
        """Whether the file is an edit of the original, rather than of its migration."""
        now = _content(self.path)
        if now is None or self.current != self.path or digest(now) in self.written:
            return False
        migrated = _content(self.copy.with_suffix(_MIGRATED))
        if self.new_name != self.path.name:  # It has its old name again.
            return True
        return migrated is not None and ancestry.is_unmigrated(
            now, self.copy.read_bytes(), migrated
        )

    def is_continued_by(self, before: bytes, after: bytes) -> bool:
        """Whether an edit of the file carries on the migration of this original."""
        if digest(before) in self.written:
            return True
        if self.copy.with_suffix(_MIGRATED).exists():
            return not self._is_forked
        return not ancestry.repeats_an_edit(self.copy.read_bytes(), before, after)

    @classmethod
    def keep(cls, root: Path, path: Path, data: bytes, write: Write = write_atomically) -> Original:
        """Starts a new line of descent, and moves the last one out of its way."""
        original = cls(root, path, path.name, (digest(data),))
        if original.copy.with_suffix(_NOTES).exists() and original.copy.exists():
            original._move_to_earlier()
        original._write_copy(data, write)
        return original

    def note_edit(
        self, before: bytes, after: bytes, new_name: str, write: Write = write_atomically
    ) -> None:
        written = set(self.written)
        if digest(before) in written:
            written.add(digest(after))
        else:  # The user has edited the file, so `--undo` would lose their work.
            self._earlier(before)._write_copy(before, write)
        write(self.copy.with_suffix(_MIGRATED), after, like=self.current)
        notes = {"new_name": new_name, "written": sorted(written)}
        write(self.copy.with_suffix(_NOTES), json.dumps(notes).encode())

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
        self.copy.with_suffix(_NOTES).unlink()
        self.copy.with_suffix(_MIGRATED).unlink(missing_ok=True)
        self.copy.unlink()

    def _earlier(self, data: bytes) -> Original:
        return replace(self, shelf=f"{EARLIER}/{digest(data)[:12]}")

    def _write_copy(self, data: bytes, write: Write) -> None:
        if not self.copy.parent.is_dir():
            self.copy.parent.mkdir(parents=True, exist_ok=True)
        write(self.copy, data, like=self.current if self.current.exists() else None)

    def _move_to_earlier(self) -> None:
        """The notes are written last and removed first, so a kill leaves one whole set."""
        data = self.copy.read_bytes()
        earlier = self._earlier(data)
        earlier._write_copy(data, write_atomically)
        for suffix in (_MIGRATED, _NOTES):
            if (file := self.copy.with_suffix(suffix)).exists():
                write_atomically(earlier.copy.with_suffix(suffix), file.read_bytes(), like=file)
        self.discard()

    def _distance(self) -> tuple[bool, int]:
        """How far the file is from anything in this line of descent."""
        now = _content(self.current)
        if now is None or digest(now) in self.written:
            return now is None, -1
        texts = filter(None, map(_content, (self.copy, self.copy.with_suffix(_MIGRATED))))
        return False, min((ancestry.distance(now, text) for text in texts), default=len(now))


def find_originals(roots: Iterable[Path]) -> list[Original]:
    """For each file, the original that it descends from."""
    kept = defaultdict(list)
    for root in sorted(roots):
        for original in _read_all(root):
            kept[original.path].append(original)
    return [
        min(originals, key=Original._distance) if originals[1:] else originals[0]
        for _, originals in sorted(kept.items())
    ]


def with_several_originals(roots: Iterable[Path]) -> set[Path]:
    counts = Counter(original.path for root in roots for original in _read_all(root))
    return {path for path, count in counts.items() if count > 1}


def holds_any_text(root: Path) -> bool:
    return any((root / STORE).rglob("*.orig"))


def _read_all(root: Path) -> Iterator[Original]:
    """The newest first."""
    store = root / STORE
    for shelf in (store / NEWEST, *sorted(store.glob(f"{EARLIER}/*"))):
        for notes in shelf.rglob(f"*{_NOTES}"):
            if notes.with_suffix(".orig").is_file():
                path = root / notes.relative_to(shelf).with_suffix("")
                yield _read(notes, Original(root, path, "", shelf=str(shelf.relative_to(store))))


def _read(notes: Path, original: Original) -> Original:
    try:
        content = json.loads(notes.read_bytes())
        return replace(original, new_name=content["new_name"], written=tuple(content["written"]))
    except (ValueError, LookupError, TypeError) as error:
        raise ToolError(f"{notes} is damaged ({error!r}): delete it") from error


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
