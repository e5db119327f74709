"""Keeps what a program writes away from the user's files, and from the other side."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from chainercompat.cache_folder import cache_folder
from chainercompat.errors import ToolError
from chainercompat.verify.isolation.copies import Copies
from chainercompat.verify.isolation.overlays import Overlays, Unavailable
from chainercompat.verify.isolation.workspace import Changes, Isolation, Places, Workspace

__all__ = ["METHODS", "Changes", "Isolation", "Places", "Workspace", "isolate"]

METHODS = ("overlay", "copy")


@contextmanager
def isolate(places: Places, method: str | None = None) -> Iterator[Isolation]:
    """An overlay where the system has one, and copies elsewhere, unless `method` chooses."""
    obstacle = "this system has no mount namespaces"
    # Not every file system can hold the upper layer of an overlay.
    homes = (Path(tempfile.gettempdir()), cache_folder(), Path("/dev/shm"))
    for home in homes if method != "copy" and sys.platform == "linux" else ():
        with ExitStack() as stack:
            try:
                overlays = Overlays.tried(places, stack.enter_context(_scratch(home)))
            except (Unavailable, OSError) as error:
                obstacle = str(error) if home == homes[0] else obstacle
                continue
            yield overlays
            return
    if method == "overlay":
        raise ToolError(f"cannot use an overlay: {obstacle}; try --isolation copy")
    with _scratch(homes[0]) as scratch:
        yield Copies(places, scratch)


@contextmanager
def _scratch(home: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="chainercompat-verify-", dir=home) as name:
        yield Path(name).resolve()
