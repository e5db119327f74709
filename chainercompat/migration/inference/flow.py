"""The solver: cells that only grow, and a queue of the tasks that read them."""

from __future__ import annotations

import ast
import functools
import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, MutableSequence
from typing import TYPE_CHECKING, Any, TypeVar, Union

from chainercompat.migration.inference.scopes import Scope

if TYPE_CHECKING:
    from chainercompat.migration.inference.values import Values

S = TypeVar("S")
T = TypeVar("T")

# What a call runs: a function of the project, a library's name, or None for what cannot be told.
Target = Union[Scope, str, None]

_Question = tuple[Callable[[Any, "Flow", Any], "Values"], Hashable, Hashable]

_NAME_LISTS = ("<names>", "<globs>")
_DEEPEST_CALL = 30
_RECENT_SETS = 500  # Keeping all would hold on to those that have been outgrown.
_EMPTY: frozenset[Any] = frozenset()


class Cell:
    """Everything that one parameter, attribute, global or result may hold."""

    __slots__ = ("readers", "values")

    def __init__(self) -> None:
        self.values: Values = _EMPTY
        self.readers: MutableSequence[Task | None] = []  # Since it last grew.


class _Derivation:
    """A cell that is kept equal to the answer to a question that many places ask."""

    __slots__ = ("question", "readers", "values")

    def __init__(self, question: _Question) -> None:
        self.question = question
        self.values: Values = _EMPTY
        self.readers: MutableSequence[Task | None] = []


class Memo:
    """What a statement last did, given what it saw in the local names."""

    __slots__ = ("changes", "is_stale", "result", "scope", "seen", "statement", "step")

    changes: Any
    is_stale: bool
    result: Any
    seen: tuple[Values | None, ...]

    def __init__(self, scope: Scope, statement: Any, step: Callable[[Any, Any], Any]) -> None:
        self.scope = scope
        self.statement = statement
        self.step = step


_Job = Union[Scope, _Derivation]
Task = Union[_Job, Memo]


class Flow:
    def __init__(
        self, widen: Callable[[Values, Values], Values], interpret: Callable[[Scope], None]
    ) -> None:
        self.scope: Scope | None = None  # Being interpreted.
        self.node: ast.AST | None = None  # Being evaluated.
        self.reached: dict[ast.AST | None, tuple[Target, ...]] = {}
        # One object for equal sets, which saves memory and makes comparing them quick.
        self.shared: Callable[[Values], Values] = functools.lru_cache(_RECENT_SETS)(frozenset)
        self.widened = functools.lru_cache(_RECENT_SETS)(functools.partial(widen, _EMPTY))
        self._widen = widen
        self._interpret = interpret
        self._cells: dict[Hashable, Cell] = defaultdict(Cell)
        self._derived: dict[_Question, _Derivation] = {}
        self._names: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._made: dict[Hashable, Any] = {}
        self.task: Task | None = None  # Runs again when a cell that is read now grows.
        self._depth = 0
        self._runs: dict[_Job, int] = {}
        self._queue: list[tuple[float, int, _Job]] = []
        self._queued: dict[_Job, list[Task]] = {}  # Each with the tasks that put it there.
        self.causes: list[Task] = []  # Of the run that has just begun.
        self._tickets = itertools.count()

    def read(self, owner: Hashable, name: Hashable) -> Values:
        cell = self._cells[owner, name]
        cell.readers.append(self.task)
        return cell.values

    def write(self, owner: Hashable, name: Hashable, values: Values) -> None:
        cell = self._cells[owner, name]
        if values is not cell.values and not values <= cell.values:
            self._grow(cell, values)

    def derive(self, compute: Callable[[S, Flow, T], Values], subject: S, detail: T) -> Values:
        """`compute(subject, flow, detail)`, run again only when a cell that it read grows."""
        question = compute, subject, detail
        cell = self._derived.get(question)
        if cell is None:
            cell = self._derived[question] = _Derivation(question)
            self._answer(cell)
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
        reached = self.reached.setdefault(self.node, (target,))
        if target not in reached:
            self.reached[self.node] = (*reached, target)

    def schedule(self, task: Task) -> None:
        """Modules go first, so that functions meet finished classes. What has run often waits."""
        job = task
        if isinstance(job, Memo):
            job.is_stale, job = True, job.scope
        if job in self._queued:
            self._queued[job].append(task)
            return
        self._queued[job] = [task]
        rank: float = self._runs.get(job, 0)
        if not isinstance(job, Scope):
            rank = -2
        elif job.parent is None and rank < 2:
            rank = -1
        elif not rank and job.needs_arguments:
            rank = 1.5  # Better to be entered by a caller than to run without them.
        heapq.heappush(self._queue, (rank, next(self._tickets), job))

    def enter(self, scope: Scope) -> None:
        """Give a scope its first run now, so that whoever needs its result need not run twice."""
        is_new = scope not in self._runs and scope in self._queued
        if is_new and self.task and self._depth < _DEEPEST_CALL:
            self._run(scope)

    def solve(self) -> None:
        while self._queue:
            task = heapq.heappop(self._queue)[2]
            if task not in self._queued:
                continue
            if isinstance(task, Scope):
                self._run(task)
            else:
                del self._queued[task]
                self._answer(task)

    def finish(self) -> None:
        """Nothing will run again, so forget who read what, and who reads from now on."""
        nobody: deque[Task | None] = deque(maxlen=0)
        for cells in (self._cells, self._derived):
            for cell in cells.values():
                cell.readers = nobody

    def _run(self, scope: Scope) -> None:
        self.causes = self._queued.pop(scope)
        self._runs[scope] = self._runs.get(scope, 0) + 1
        outer = self.task, self.scope, self.node
        self.task = self.scope = scope
        self._depth += 1
        self._interpret(scope)
        self._depth -= 1
        self.task, self.scope, self.node = outer

    def _answer(self, cell: _Derivation) -> None:
        task, node = self.task, self.node
        self.task, self.node = cell, None
        self._depth += 1
        compute, subject, detail = cell.question
        values = compute(subject, self, detail)
        if not values <= cell.values:
            self._grow(cell, values)
        self._depth -= 1
        self.task, self.node = task, node

    def _grow(self, cell: Cell | _Derivation, values: Values) -> None:
        # A lone value needs no widening, and is one object already.
        if cell.values or len(values) > 1:
            values = self._widen(cell.values, values)
            if values == cell.values:
                return
            values = self.shared(values)
        cell.values = values
        if cell.readers:
            self._wake(cell)

    def _wake(self, cell: Cell | _Derivation) -> None:
        for reader in filter(None, cell.readers):
            self.schedule(reader)
        cell.readers.clear()
