"""Writes a file so that it is wholly old or wholly new, whatever happens."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chainercompat.errors import ToolError


class Conflict(ToolError):
    """Going on would destroy something that the user wrote."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_atomically(
    path: Path,
    data: bytes | Iterable[bytes],
    *,
    like: Path | None = None,
    replacing: str | None = None,
) -> None:
    """The file gets the mode and owner of `like`, and must still have the digest `replacing`."""
    temporary = path.with_name(f"{_temporary_prefix(path)}{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            if like:
                _copy_permissions(like, temporary)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        if replacing and digest(path.read_bytes()) != replacing:
            raise Conflict("changed on disk during the run, so it was left alone: run again")
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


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
