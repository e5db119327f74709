"""The solver: cells that only grow, and a queue of the tasks that read them."""

from __future__ import annotations

import ast
import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar, Union

from chainercompat.migration.analysis.scopes import Scope

if TYPE_CHECKING:
    from chainercompat.migration.analysis.values import Values

T = TypeVar("T")

# What a call runs: a function of the project, a library's name, or None for what cannot be told.
Target = Union[Scope, str, None]

_NAME_LISTS = ("<names>", "<globs>")
_DEEPEST_CALL = 30
_EMPTY: frozenset[Any] = frozenset()


class Cell:
    """Everything that one parameter, attribute, global or result may hold."""

    __slots__ = ("readers", "values")

    def __init__(self) -> None:
        self.values: Values = _EMPTY
        self.readers: list[Task | None] = []  # Since it last grew.


class _Derivation:
    """Keeps a cell equal to a question that many places ask."""

    __slots__ = ("cell", "compute")

    def __init__(self, cell: Cell, compute: Callable[[], Values]) -> None:
        self.cell = cell
        self.compute = compute


class Memo:
    """The last result of one statement's expression, and the local names that it came from."""

    __slots__ = ("is_stale", "names", "scope", "seen", "values")

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.is_stale = True
        self.names: list[str] = []
        self.seen: list[Values | None] = []
        self.values: Values = _EMPTY


_Job = Union[Scope, _Derivation]
Task = Union[_Job, Memo]


class Flow:
    def __init__(
        self, widen: Callable[[Values, Values], Values], interpret: Callable[[Scope], None]
    ) -> None:
        self.scope: Scope | None = None  # Being interpreted.
        self.node: ast.AST | None = None  # Being evaluated.
        self.values: dict[ast.AST, Values] = {}
        self.reached: dict[ast.AST | None, tuple[Target, ...]] = {}
        self._widen = widen
        self._interpret = interpret
        self._cells: dict[Hashable, Cell] = defaultdict(Cell)
        self._derived: dict[Hashable, Cell] = {}
        self._names: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._made: dict[Hashable, Any] = {}
        self.task: Task | None = None  # Runs again when a cell that is read now grows.
        self._depth = 0
        self._runs: dict[_Job, int] = {}
        self._queue: list[tuple[int, int, _Job]] = []
        self._queued: set[_Job] = set()
        self._tickets = itertools.count()

    def read(self, owner: Hashable, name: Hashable) -> Values:
        cell = self._cells[owner, name]
        cell.readers.append(self.task)
        return cell.values

    def write(self, owner: Hashable, name: Hashable, values: Values) -> None:
        cell = self._cells[owner, name]
        if not values <= cell.values:
            self._grow(cell, values)

    def derive(self, key: Hashable, compute: Callable[[], Values]) -> Values:
        """`compute()`, run again only when something that it read has grown."""
        cell = self._derived.get(key)
        if cell is None:
            cell = self._derived[key] = Cell()
            self._run(_Derivation(cell, compute))
        cell.readers.append(self.task)
        return cell.values

    def names(self, owner: Hashable, globs_only: bool) -> list[str]:
        """The names listed for an owner. The reader runs again when there is a new one."""
        self.read(owner, _NAME_LISTS[globs_only])
        return list(self._names.get((owner, globs_only), ()))

    def list_name(self, owner: Hashable, name: str) -> None:
        if name not in self._names[owner, False]:
            for globs_only in {False, "*" in name}:
                self._names[owner, globs_only][name] = None
                self._wake(self._cells[owner, _NAME_LISTS[globs_only]])

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """The one value that stands for `key`, however often its place is interpreted."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def reach(self, target: Target) -> None:
        reached = self.reached.get(self.node, ())
        if target not in reached:
            self.reached[self.node] = (*reached, target)

    def schedule(self, task: Task) -> None:
        """Modules go first, so that functions meet finished classes. What has run often waits."""
        if isinstance(task, Memo):
            task.is_stale, task = True, task.scope
        if task not in self._queued:
            self._queued.add(task)
            rank = self._runs.get(task, 0)
            if not isinstance(task, Scope):
                rank = -2
            elif task.parent is None and rank < 2:
                rank = -1
            heapq.heappush(self._queue, (rank, next(self._tickets), task))

    def enter(self, scope: Scope) -> None:
        """Interpret a waiting scope now, so that whoever needs its result need not run twice."""
        is_due = scope in self._queued and self._runs.get(scope, 0) < 2
        if is_due and self.task and self._depth < _DEEPEST_CALL:
            self._run(scope)

    def solve(self) -> None:
        while self._queue:
            task = heapq.heappop(self._queue)[2]
            if task in self._queued:
                self._run(task)

    def _run(self, task: _Job) -> None:
        self._queued.discard(task)
        outer = self.task, self.scope, self.node
        self.task = task
        self._depth += 1
        if isinstance(task, Scope):
            self._runs[task] = self._runs.get(task, 0) + 1
            self.scope = task
            self._interpret(task)
        else:
            self.node = None
            self._grow(task.cell, task.compute())
        self._depth -= 1
        self.task, self.scope, self.node = outer

    def _grow(self, cell: Cell, values: Values) -> None:
        grown = self._widen(cell.values, values)
        if grown != cell.values:
            cell.values = grown
            self._wake(cell)

    def _wake(self, cell: Cell) -> None:
        for reader in filter(None, cell.readers):
            self.schedule(reader)
        cell.readers.clear()
