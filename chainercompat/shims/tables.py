"""The table behind each of `chainercompat.v2` to `v6`.

A shim is defined in the package of the last release that behaved so, or in `v1`. Each release
lists what changed after it, and takes the rest from the next.
"""

from __future__ import annotations

import importlib
from types import FunctionType
from typing import Any

from chainercompat.shims.look_alikes import Release

_LOOKUPS = ("eval", "exec", "look_alike", "stock")


class ShimTable:
    def __init__(self, names_by_module: dict[str, str], later: ShimTable | None = None) -> None:
        """Modules are named from `chainercompat` down, and imported when first used."""
        self._module_of: dict[str, str] = dict(later._module_of) if later else {}
        self._release = Release(self.find)
        for module, names in names_by_module.items():
            self._module_of.update(dict.fromkeys(names.split(), module))

    def names(self) -> list[str]:
        return sorted([*self._module_of, "counterpart", *_LOOKUPS])

    def find(self, name: str) -> Any:
        if name == "counterpart":
            return self.counterpart
        if name in _LOOKUPS:
            return getattr(self._release, name)
        if name not in self._module_of:
            raise AttributeError(f"this release has no shim named {name!r}")
        module = importlib.import_module(f"chainercompat.{self._module_of[name]}")
        return module if name == "functions" else getattr(module, name)

    def counterpart(self, thing: Any) -> Any:
        """What has the release's behaviour for a stock class or function. Anything else, as is."""
        is_definition = isinstance(thing, (type, FunctionType))
        is_stock = is_definition and thing.__module__.startswith("chainer.")
        return (
            self.find(thing.__name__) if is_stock and thing.__name__ in self._module_of else thing
        )
