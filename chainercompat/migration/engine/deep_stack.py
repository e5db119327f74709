"""Room for the analysis and the rules, which recurse as deep as the user's expressions nest."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_RECURSION_LIMIT = 20_000
_STACK_BYTES = 255 * 2**20  # Windows refuses 256 MiB.


class _DeepThread(threading.Thread):
    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)  # So that Ctrl-C need not wait for it.
        self._work = work
        self.result: Any = None
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            self.result = self._work()
        except BaseException as error:
            self.error = error

    # From 3.11, Python maps and unmaps a block of frames whenever a call crosses the end of one.
    # A huge first frame gets a block of twice its size, and the rest fit in that.
    run.__code__ = run.__code__.replace(co_stacksize=2**16)


def with_deep_stack(work: Callable[[], T]) -> T:
    if isinstance(threading.current_thread(), _DeepThread):
        return work()
    thread = _DeepThread(work)
    limit, size = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        thread.start()
        thread.join()
    finally:
        threading.stack_size(size)
        sys.setrecursionlimit(limit)
    if thread.error:
        raise thread.error
    return thread.result
