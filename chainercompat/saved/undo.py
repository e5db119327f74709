"""Puts an object back as it was before a load that failed half way."""

from __future__ import annotations

from typing import Any

import chainer


class Undo:
    """Remembers the attributes of everything that `root.serialize` can reach."""

    def __init__(self, root: Any) -> None:
        self.objects: list[Any] = []
        self._containers: list[tuple[Any, Any]] = []
        self._arrays: list[tuple[Any, Any]] = []
        seen = set()
        waiting = [root]
        while waiting:
            thing = waiting.pop()
            if id(thing) in seen:
                continue
            seen.add(id(thing))
            if isinstance(thing, (dict, list, set)):
                self._containers.append((thing, thing.copy()))
                members = thing.values() if isinstance(thing, dict) else thing
                # A list of lists is a dataset, which no load touches and which may be huge.
                nested = (dict, list, set) if isinstance(thing, dict) else ()
                waiting += (item for item in members if isinstance(item, nested) or _loads(item))
            elif hasattr(thing, "__dict__"):
                self.objects.append(thing)
                waiting.append(vars(thing))

    def keep_array(self, array: Any) -> None:
        self._arrays.append((array, array.copy()))

    def restore(self) -> None:
        for array, before in reversed(self._arrays):
            array[...] = before
        for container, before in self._containers:
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(before)


def _loads(thing: Any) -> bool:
    kind = type(thing)
    return (
        hasattr(kind, "serialize")
        or issubclass(kind, chainer.Variable)
        or kind is chainer.training.trainer._ExtensionEntry
    )
