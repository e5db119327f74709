"""What the turns of a loop do that makes their order count."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.rules import File

from ._tables import Place

DRAWING = ("random.", "numpy.random.", "cupy.random.", "chainercompat.py2.random.")

_CHAINERS = ("chainer.", "chainercompat.v1.")
_NOISY = ("dropout", "gaussian", "zoneout")
_GROWING = ("append", "extend", "insert", "add", "update", "setdefault")


class Turns:
    """The body of a `for`, a comprehension or a `map`, with the functions that it runs."""

    def __init__(self, loop: ast.For | ast.comprehension | ast.Call, file: File) -> None:
        self.file = file
        self.body: list[ast.AST] = [*loop.body] if isinstance(loop, ast.For) else []
        if isinstance(loop, ast.comprehension):
            made = file.parent(loop)
            inner = made.generators[made.generators.index(loop) + 1 :]
            self.body = [part for part in ast.iter_child_nodes(made) if isinstance(part, ast.expr)]
            self.body += [*loop.ifs, *(part for each in inner for part in (each.iter, *each.ifs))]
        calls = [call for part in self.body for call in file.within(part, ast.Call)]
        calls += [loop] if isinstance(loop, ast.Call) else []
        homes = file.project.by_module
        direct = {it for call in calls for it in file.facts.targets(call) if isinstance(it, Scope)}
        self.callees = [(it, homes[it.module]) for it in direct]
        self.calls = [(call, file) for call in calls]
        self.calls += [
            (call, homes[it.module]) for it in file.facts.reachable(calls) for call in it.calls
        ]
        targets = {target for call, _ in self.calls for target in file.facts.targets(call)}
        self.names = {target for target in targets if isinstance(target, str)}

    @property
    def trains(self) -> bool:
        """Whether each turn changes the weights, or the state of a recurrent link."""
        return any(
            name.endswith(("LSTM.__call__", "GRU.__call__", "Optimizer.update", "Method.update"))
            for name in self.names
        )

    @property
    def draws(self) -> bool:
        """Whether each turn takes the next random numbers, as building a link does too."""
        return any(
            name.startswith(DRAWING) or (name.startswith(_CHAINERS) and name.endswith(_NOISY))
            for name in self.names
        ) or any(_builds_link(call, file) for call, file in self.calls)

    @property
    def runs_link(self) -> bool:
        return any(_is_link(call.func, file) for call, file in self.calls)

    @property
    def yields(self) -> bool:
        return any(self.file.within(part, ast.Yield) for part in self.body)

    @property
    def writes(self) -> bool:
        return any(method_name(call) in ("write", "writerow") for call, _ in self.calls)

    def filled(self) -> Iterator[Place]:
        """The containers that grow turn by turn. Of a callee's, only attributes outlive it."""
        for part in self.body:
            yield from (Place(node, self.file) for node in _grown(part, self.file))
        for scope, home in self.callees:
            grown = _grown(scope.node, home)
            yield from (Place(node, home) for node in grown if isinstance(node, ast.Attribute))


def _is_link(node: ast.expr, file: File) -> bool:
    return any(value.is_a(LINK) for value in file.values(node))


def _builds_link(call: ast.Call, file: File) -> bool:
    return (file.name_of(call.func) or "").startswith(_CHAINERS) and _is_link(call, file)


def _grown(block: ast.AST, file: File) -> Iterator[ast.expr]:
    for call in file.within(block, ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr in _GROWING:
            yield call.func.value
    for item in file.within(block, ast.Subscript):
        is_table = any(value.is_a("builtins.dict") for value in file.values(item.value))
        is_filled = isinstance(item.ctx, ast.Store) or isinstance(file.parent(item), ast.Attribute)
        if is_table and is_filled:
            yield item.value
    for step in file.within(block, ast.AugAssign):
        if file.is_a(step.value, "builtins.list"):
            yield step.target
