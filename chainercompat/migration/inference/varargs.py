"""A function's `*args`, kept apart by position so that passing it on mixes no parameters."""

from __future__ import annotations

from collections.abc import Sequence

from chainercompat.migration.inference.containers import (
    Collection,
    collection,
    named_entries,
    store_named,
)
from chainercompat.migration.inference.values import Flow, Key, Values

_ANY_POSITION = "<anywhere>"
_MOST_POSITIONS = 16  # A function that calls itself with one more argument would never end.


class VarArgs(Collection):
    def __init__(self) -> None:
        super().__init__("tuple")

    def take(self, flow: Flow, arguments: Sequence[Values]) -> None:
        for index, values in enumerate(arguments):
            if index < _MOST_POSITIONS:
                super().add(flow, values)
                store_named(flow, self, [str(index)], values)
            else:
                self.add(flow, values)

    def add(self, flow: Flow, values: Values) -> None:
        super().add(flow, values)
        flow.write(self, _ANY_POSITION, values)

    def spread(self, flow: Flow) -> tuple[list[Values], Values]:
        """What each of the first positions may hold, and what any later one may."""
        anywhere = flow.read(self, _ANY_POSITION)
        return [values | anywhere for values in named_entries(flow, self).values()], anywhere

    def item(self, flow: Flow, key: Key) -> Values:
        contents = self.elements(flow)
        return collection(flow, self.kind, contents) if key.is_slice else contents
