"""Updaters that leave the optimizer's count of epochs to the program."""

from __future__ import annotations

from typing import Any

from chainercompat.v1 import updaters as v1
from chainercompat.v5 import updaters as v5


class StandardUpdater(v5.StandardUpdater):
    auto_new_epoch = False  # For a subclass that skips `__init__`.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, auto_new_epoch=False)  # type: ignore[misc]


class ParallelUpdater(v1.ParallelUpdater):
    """Each replica keeps its own running statistics, and is given arrays."""

    _wrap = staticmethod(v1.unwrapped)
