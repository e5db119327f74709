"""A function's `*args`, kept apart by position so that passing it on mixes no parameters."""

from __future__ import annotations

from collections.abc import Sequence

from chainercompat.migration.inference.containers import (
    Collection,
    collection,
    named_entries,
    store_named,
)
from chainercompat.migration.inference.flow import Flow
from chainercompat.migration.inference.values import Key, Values

_UNPLACED = "<unplaced>"
_MOST_PLACES = 16  # A function that calls itself with one more argument would never end.


class Rest(Collection):
    def __init__(self) -> None:
        super().__init__("tuple")

    def take(self, flow: Flow, arguments: Sequence[Values]) -> None:
        for index, values in enumerate(arguments):
            if index < _MOST_PLACES:
                super().add(flow, values)
                store_named(flow, self, [str(index)], values)
            else:
                self.add(flow, values)

    def add(self, flow: Flow, values: Values) -> None:
        super().add(flow, values)
        flow.write(self, _UNPLACED, values)

    def spread(self, flow: Flow) -> tuple[list[Values], Values]:
        """What each of the first positions may hold, and what any later one may."""
        unplaced = flow.read(self, _UNPLACED)
        return [values | unplaced for values in named_entries(flow, self).values()], unplaced

    def item(self, flow: Flow, key: Key) -> Values:
        contents = self.elements(flow)
        return collection(flow, self.kind, contents) if key.is_slice else contents
