"""The solver: cells that only grow, and a queue of the scopes that read them."""

from __future__ import annotations

import ast
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar, Union

from chainercompat.migration.analysis.scopes import Scope

if TYPE_CHECKING:
    from chainercompat.migration.analysis.values import Values

T = TypeVar("T")

# What a call runs: a function of the project, a library's name, or None for what cannot be told.
Target = Union[Scope, str, None]

_NAME_LISTS = ("<names>", "<globs>")


class Cell:
    """Everything that one parameter, attribute, global or result may hold."""

    __slots__ = ("readers", "values")

    def __init__(self) -> None:
        self.values: Values = frozenset()
        self.readers: dict[Scope | None, None] = {}


class Flow:
    def __init__(self, widen: Callable[[Values, Values], Values]) -> None:
        self.scope: Scope | None = None  # Being interpreted.
        self.node: ast.AST | None = None  # Being evaluated.
        self.values: dict[ast.AST, Values] = {}
        self.reached: dict[ast.AST | None, set[Target]] = defaultdict(set)
        self._widen = widen
        self._cells: dict[Hashable, Cell] = defaultdict(Cell)
        self._names: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._made: dict[Hashable, Any] = {}
        self._queues: tuple[deque[Scope], deque[Scope]] = (deque(), deque())
        self._queued: set[Scope] = set()

    def read(self, owner: Hashable, name: Hashable) -> Values:
        cell = self._cells[owner, name]
        cell.readers[self.scope] = None
        return cell.values

    def write(self, owner: Hashable, name: Hashable, values: Values) -> None:
        cell = self._cells[owner, name]
        if values <= cell.values:
            return
        grown = self._widen(cell.values, values)
        if grown != cell.values:
            cell.values = grown
            self._wake(cell)

    def names(self, owner: Hashable, globs_only: bool) -> list[str]:
        """The names listed for an owner. The reader runs again when there is a new one."""
        self.read(owner, _NAME_LISTS[globs_only])
        return list(self._names.get((owner, globs_only), ()))

    def list_name(self, owner: Hashable, name: str) -> None:
        if name not in self._names[owner, False]:
            for globs_only in {False, "*" in name}:
                self._names[owner, globs_only][name] = None
                self._wake(self._cells[owner, _NAME_LISTS[globs_only]])

    def _wake(self, cell: Cell) -> None:
        for reader in cell.readers:
            if reader is not None:
                self.schedule(reader)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """The one value that stands for `key`, however often its place is interpreted."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def reach(self, target: Target) -> None:
        self.reached[self.node].add(target)

    def schedule(self, scope: Scope) -> None:
        if scope not in self._queued:
            self._queued.add(scope)
            self._queues[scope.parent is not None].append(scope)

    def solve(self, interpret: Callable[[Scope], None]) -> None:
        """Work in rounds, modules first, so that functions meet finished classes and imports."""
        modules, functions = self._queues
        while self._queued:
            while modules:
                self._step(modules, interpret)
            for _ in range(len(functions)):
                self._step(functions, interpret)
        self.scope = self.node = None

    def _step(self, queue: deque[Scope], interpret: Callable[[Scope], None]) -> None:
        self.scope = queue.popleft()
        self._queued.discard(self.scope)
        interpret(self.scope)
