"""Lets stock Chainer 7.8.1 run on today's Python and NumPy, by editing its modules as they load."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would take longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

SWITCH = "CHAINERCOMPAT_REPAIR"


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if not name.startswith(("chainer.", "onnx_chainer.")):
            return None
        from chainercompat.repairs.loader import find_repaired

        return find_repaired(name, path)


def enabled() -> bool:
    return os.environ.get(SWITCH) != "0"


def install() -> None:
    """Repair those of Chainer's modules that are imported from now on."""
    if enabled() and _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
