"""What the local names hold at one point of a function, with a trail to undo a branch."""

from __future__ import annotations

from chainercompat.migration.inference.solver import Changes
from chainercompat.migration.inference.values import NOTHING, Value, Values

Bindings = dict[str, Values]


class Environment:
    def __init__(self) -> None:
        self.names: Bindings = {}
        self.trail: Changes[Value] = []

    def set(self, name: str, values: Values) -> None:
        self.trail.append((name, self.names.get(name), values))
        self.names[name] = values

    def redo(self, changes: Changes[Value]) -> None:
        names = self.names
        for name, _, values in changes:
            self.trail.append((name, names.get(name), values))
            names[name] = values

    def mark(self) -> int:
        return len(self.trail)

    def since(self, mark: int) -> Bindings:
        """What the names set since the mark hold now."""
        return {name: values for name, _, values in self.trail[mark:]}

    def undo(self, mark: int) -> Bindings:
        """Go back to a mark, and return what is thereby undone."""
        names, undone = self.names, self.trail[mark:]
        del self.trail[mark:]
        last: Bindings = {}
        for name, before, values in reversed(undone):
            if name not in last:
                last[name] = values
            if before is None:
                del names[name]
            else:
                names[name] = before
        return last

    def ever_since(self, mark: int) -> Bindings:
        """Everything that each name set since the mark has held, from the mark on."""
        held: Bindings = {}
        for name, before, values in self.trail[mark:]:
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
