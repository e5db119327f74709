"""Gives every run what is piped into `verify`."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from pathlib import Path

_CHUNK = 2**16


class PipedInput:
    """Reads no further than a run has, since the pipe may never end, or never be written to."""

    def __init__(self, descriptor: int, spool: Path) -> None:
        self._descriptor = descriptor
        self._spool = spool
        self._size = 0
        self._reading = threading.Lock()
        spool.touch()

    def replay(self) -> int:
        """The reading end of a new pipe, which the caller closes."""
        reading_end, writing_end = os.pipe()
        threading.Thread(target=self._feed, args=[writing_end], daemon=True).start()
        return reading_end

    def _feed(self, writing_end: int) -> None:
        # An error means that the run has ended.
        with suppress(OSError), open(writing_end, "wb") as pipe, self._spool.open("rb", 0) as spool:
            while self._has_more_than(spool.tell()):
                pipe.write(spool.read(_CHUNK))
                pipe.flush()

    def _has_more_than(self, offset: int) -> bool:
        if offset >= self._size:
            with self._reading:
                if offset >= self._size:
                    data = os.read(self._descriptor, _CHUNK)
                    with self._spool.open("ab") as spool:
                        self._size += spool.write(data)
        return offset < self._size
