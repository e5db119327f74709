"""A worklist solver: cells that only grow, and a queue of the tasks that read them.

A task is a scope, one of its statements, or a derived cell. It runs again when a cell that it read
grows. The solver knows nothing of the values that the cells hold.
"""

from __future__ import annotations

import ast
import functools
import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, MutableSequence
from enum import IntEnum
from typing import Any, Generic, Optional, TypeVar, Union

from chainercompat.migration.inference.scopes import Scope

V = TypeVar("V")  # An abstract value.
S = TypeVar("S")
T = TypeVar("T")

# What a call runs: a function of the project, a library's name, or None for what cannot be told.
Target = Union[Scope, str, None]

# A function of a subject, the solver and a detail; then that subject and that detail.
_Question = tuple[Callable[[Any, Any, Any], frozenset[Any]], Hashable, Hashable]
# Local names, each with its old and its new values.
Changes = list[tuple[str, Optional[frozenset[V]], frozenset[V]]]

_NAME_LISTS = ("<names>", "<globs>")
_DEEPEST_CALL = 30
_RECENT_SETS = 500  # Keeping all would hold on to those that have been outgrown.
_EMPTY: frozenset[Any] = frozenset()


class Priority(IntEnum):
    """The order in which waiting jobs run."""

    DERIVED_CELL = 0
    MODULE = 1  # Its first two runs, so that functions meet finished classes.
    FIRST_RUN = 2
    SECOND_RUN = 3
    FIRST_RUN_WITHOUT_ARGUMENTS = 4  # Late, in the hope that a caller enters it first.
    LATER_RUN = 5  # And one more for each run after the third.


class Cell(Generic[V]):
    """Everything that one parameter, attribute, global or result may hold."""

    __slots__ = ("readers", "values")

    def __init__(self) -> None:
        self.values: frozenset[V] = _EMPTY
        self.readers: MutableSequence[Task | None] = []  # Since it last grew.


class _DerivedCell(Cell[V]):
    """A cell that is kept equal to the answer to a question that many places ask."""

    __slots__ = ("question",)

    def __init__(self, question: _Question) -> None:
        super().__init__()
        self.question = question


class StatementMemo:
    """A statement's last run. It stands for the next while the inputs and the cells read stay."""

    __slots__ = ("changes", "inputs", "interpret", "is_stale", "result", "scope", "statement")

    inputs: tuple[frozenset[Any] | None, ...]  # What the names that it reads held.
    changes: Changes[Any] | None
    # Whether control ends here, or for a loop's header what it iterates over.
    result: bool | frozenset[Any] | None
    is_stale: bool  # A cell that it read has grown since.

    def __init__(self, scope: Scope, statement: Any, interpret: Callable[[Any, Any], Any]) -> None:
        self.scope = scope
        self.statement = statement
        self.interpret = interpret


_Job = Union[Scope, _DerivedCell[Any]]  # What waits in the queue. A statement waits as its scope.
Task = Union[_Job, StatementMemo]


class Solver(Generic[V]):
    def __init__(
        self,
        widen: Callable[[frozenset[V], frozenset[V]], frozenset[V]],
        interpret: Callable[[Scope, list[Task]], None],
    ) -> None:
        self.scope: Scope | None = None  # Being interpreted.
        self.node: ast.AST | None = None  # Being evaluated.
        self.reached: dict[ast.AST | None, tuple[Target, ...]] = {}
        # One object for equal sets, which saves memory and makes comparing them quick.
        self.shared: Callable[[frozenset[V]], frozenset[V]] = functools.lru_cache(_RECENT_SETS)(
            frozenset
        )
        self.widened = functools.lru_cache(_RECENT_SETS)(functools.partial(widen, _EMPTY))
        self._widen = widen
        self._interpret = interpret
        self._cells: dict[Hashable, Cell[V]] = defaultdict(Cell)
        self._derived: dict[_Question, _DerivedCell[V]] = {}
        self._names: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._made: dict[Hashable, Any] = {}
        self.task: Task | None = None  # Runs again when a cell that is read now grows.
        self._depth = 0
        self._runs: dict[_Job, int] = {}
        self._queue: list[tuple[int, int, _Job]] = []
        self._queued: dict[_Job, list[Task]] = {}  # Each with the tasks that put it there.
        self._tickets = itertools.count()  # Jobs of one priority run in the order they came.

    def read(self, owner: Hashable, name: Hashable) -> frozenset[V]:
        cell = self._cells[owner, name]
        cell.readers.append(self.task)
        return cell.values

    def write(self, owner: Hashable, name: Hashable, values: frozenset[V]) -> None:
        cell = self._cells[owner, name]
        if values is not cell.values and not values <= cell.values:
            self._grow(cell, values)

    def derive(
        self, compute: Callable[[S, Solver[V], T], frozenset[V]], subject: S, detail: T
    ) -> frozenset[V]:
        """`compute(subject, flow, detail)`, run again only when a cell that it read grows."""
        question = compute, subject, detail
        cell = self._derived.get(question)
        if cell is None:
            cell = self._derived[question] = _DerivedCell(question)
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
        job = task
        if isinstance(job, StatementMemo):
            job.is_stale, job = True, job.scope
        if job in self._queued:
            self._queued[job].append(task)
            return
        self._queued[job] = [task]
        heapq.heappush(self._queue, (self._priority(job), next(self._tickets), job))

    def _priority(self, job: _Job) -> int:
        if not isinstance(job, Scope):
            return Priority.DERIVED_CELL
        runs = self._runs.get(job, 0)
        if runs >= 2:
            return Priority.LATER_RUN + runs - 2
        if job.parent is None:
            return Priority.MODULE
        if runs:
            return Priority.SECOND_RUN
        return Priority.FIRST_RUN_WITHOUT_ARGUMENTS if job.needs_arguments else Priority.FIRST_RUN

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
        causes = self._queued.pop(scope)
        self._runs[scope] = self._runs.get(scope, 0) + 1
        outer = self.task, self.scope, self.node
        self.task = self.scope = scope
        self._depth += 1
        self._interpret(scope, causes)
        self._depth -= 1
        self.task, self.scope, self.node = outer

    def _answer(self, cell: _DerivedCell[V]) -> None:
        task, node = self.task, self.node
        self.task, self.node = cell, None
        self._depth += 1
        compute, subject, detail = cell.question
        values = compute(subject, self, detail)
        if not values <= cell.values:
            self._grow(cell, values)
        self._depth -= 1
        self.task, self.node = task, node

    def _grow(self, cell: Cell[V], values: frozenset[V]) -> None:
        # A lone value needs no widening, and is one object already.
        if cell.values or len(values) > 1:
            values = self._widen(cell.values, values)
            if values == cell.values:
                return
            values = self.shared(values)
        cell.values = values
        if cell.readers:
            self._wake(cell)

    def _wake(self, cell: Cell[V]) -> None:
        for reader in filter(None, cell.readers):
            self.schedule(reader)
        cell.readers.clear()
