"""What the local names hold at one point of a function, with a trail to undo a branch."""

from __future__ import annotations

from typing import Optional

from chainercompat.migration.analysis.values import NOTHING, Values

Bindings = dict[str, Values]
Changes = list[tuple[str, Optional[Values], Values]]  # A name, with its old and new values.


class Environment:
    def __init__(self) -> None:
        self.names: Bindings = {}
        self._trail: Changes = []

    def set(self, name: str, values: Values) -> None:
        self._trail.append((name, self.names.get(name), values))
        self.names[name] = values

    def changes(self, mark: int) -> Changes:
        return self._trail[mark:]

    def redo(self, changes: Changes) -> None:
        names = self.names
        for name, _, values in changes:
            self._trail.append((name, names.get(name), values))
            names[name] = values

    def mark(self) -> int:
        return len(self._trail)

    def since(self, mark: int) -> Bindings:
        """What the names set since the mark hold now."""
        return {name: values for name, _, values in self._trail[mark:]}

    def undo(self, mark: int) -> Bindings:
        """Go back to a mark, and return what is thereby undone."""
        last: Bindings = {}
        while len(self._trail) > mark:
            name, before, values = self._trail.pop()
            last.setdefault(name, values)
            if before is None:
                del self.names[name]
            else:
                self.names[name] = before
        return last

    def ever_since(self, mark: int) -> Bindings:
        """Everything that each name set since the mark has held, from the mark on."""
        held: Bindings = {}
        for name, before, values in self._trail[mark:]:
            held[name] = held.get(name, before or NOTHING) | values
        return held

    def add(self, bindings: Bindings) -> None:
        for name, values in bindings.items():
            before = self.names.get(name)
            if before is not values:
                self.set(name, before | values if before else values)

    def join(self, branches: list[Bindings]) -> None:
        """Continue after one of these branches, each of which was undone."""
        for name in set().union(*branches):
            before, joined = self.names.get(name, NOTHING), NOTHING
            for branch in branches:
                values = branch.get(name, before)
                joined = joined | values if joined and joined is not values else values
            self.set(name, joined)
