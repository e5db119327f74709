"""Looks at a run's processes from outside, for a Python that computes without the probe."""

from __future__ import annotations

import os
import re
import shlex
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Chainer takes longer than this to import, so no program can finish unseen.
SECONDS_BETWEEN_LOOKS = 0.05
_NUMPY = re.compile(rb"/numpy/_?core/_?multiarray")


class Watch:
    """Sees nothing where there is no /proc."""

    def __init__(self, process: int, mark: Path) -> None:
        """Every recorded process has the file `mark` mapped, from before it loads NumPy."""
        self._process = process
        self._mark = os.fsencode(os.path.join(mark.parent.name, mark.name))
        self._last_look = 0.0

    def unrecorded_python(self) -> str:
        """The command line of one, if there is one now."""
        if time.monotonic() < self._last_look + SECONDS_BETWEEN_LOOKS:
            return ""
        self._last_look = time.monotonic()
        for process in _family(self._process):
            with suppress(OSError):  # It has ended.
                if self._is_unrecorded(process) and self._is_unrecorded(process):
                    words = (process / "cmdline").read_bytes().rstrip(b"\0").split(b"\0")
                    return shlex.join(map(os.fsdecode, words))
        return ""

    def _is_unrecorded(self, process: Path) -> bool:
        """One reading may be cut short by the process's end, so a yes is worth asking again."""
        mappings = (process / "maps").read_bytes()
        return self._mark not in mappings and bool(_NUMPY.search(mappings))


def _family(first: int) -> Iterator[Path]:
    waiting = [str(first)]
    while waiting:
        process = Path("/proc", waiting.pop())
        yield process
        with suppress(OSError):
            for thread in (process / "task").iterdir():
                waiting += (thread / "children").read_text().split()
