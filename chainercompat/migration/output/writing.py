"""Writes a file so that it is wholly old or wholly new, whatever happens."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from chainercompat.errors import ToolError

Write = Callable[..., None]


class Conflict(ToolError):
    """Going on would destroy something that the user wrote."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Draft:
    """The next content of a file, with the mode and owner of `like`. Use it in a `with`.

    Drafts that are all written before any is published share one wait for the disk.
    """

    def __init__(self, path: Path, data: bytes | Iterable[bytes], like: Path | None = None) -> None:
        self._path = path
        self._temporary = path.with_name(f"{_temporary_prefix(path)}{os.getpid()}.tmp")
        self._is_published = False
        self._open_files = ExitStack()
        try:
            self._file = self._open_files.enter_context(self._temporary.open("wb"))
            if like:
                _copy_permissions(like, self._temporary)
            self._file.writelines([data] if isinstance(data, bytes) else data)
            self._file.flush()
            with suppress(OSError, AttributeError):  # On Linux this starts the write to the disk.
                os.posix_fadvise(self._file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        except BaseException:
            self.__exit__()
            raise

    def publish(self, replacing: str | None = None) -> None:
        """The file must still have the digest `replacing`."""
        with self._file:
            os.fsync(self._file.fileno())
        if replacing and digest(self._path.read_bytes()) != replacing:
            raise Conflict("changed on disk during the run, so it was left alone: run again")
        self._temporary.replace(self._path)
        self._is_published = True

    def __enter__(self) -> Draft:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._is_published:
            with suppress(OSError):  # A full disk fails the close too.
                self._open_files.close()
            self._temporary.unlink(missing_ok=True)


def write_atomically(
    path: Path,
    data: bytes | Iterable[bytes],
    *,
    like: Path | None = None,
    replacing: str | None = None,
) -> None:
    with Draft(path, data, like) as draft:
        draft.publish(replacing)


@contextmanager
def writing_together() -> Iterator[Write]:
    """Gives a quicker `write_atomically`, whose writes take effect at the end, in their order."""
    drafts: list[Draft] = []
    with ExitStack() as stack:

        def write(path: Path, data: bytes, like: Path | None = None) -> None:
            drafts.append(stack.enter_context(Draft(path, data, like)))

        yield write
        for draft in drafts:
            draft.publish()


def remove_leftovers(path: Path) -> None:
    """Removes what a process left behind when it was killed while writing `path`."""
    for leftover in path.parent.glob(f"{_temporary_prefix(path)}*.tmp"):
        leftover.unlink(missing_ok=True)


def beside(path: Path, new_name: str) -> Path:
    """A new name is relative to the file's folder: `async_.py`, or `../async_/pool.py`."""
    return Path(os.path.normpath(path.parent / new_name))


def require_vacant(path: Path) -> None:
    if os.path.lexists(path):
        raise Conflict(f"must be renamed to {path.name}, which already exists")


def _temporary_prefix(path: Path) -> str:
    return f".chainercompat-{digest(os.fsencode(path.name))[:8]}-"


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    with suppress(OSError, AttributeError):  # Only root may give a file away; Windows cannot.
        os.chown(target, status.st_uid, status.st_gid)
    target.chmod(stat.S_IMODE(status.st_mode))
