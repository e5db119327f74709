"""What the iterations of a loop do that makes their order count."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, Union

from chainercompat.migration import api
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import NodeT, Scope
from chainercompat.migration.queries.definitions import (
    PLACES,
    Located,
    is_loop_carried,
    is_read_outside,
    is_update,
)
from chainercompat.migration.queries.objects import holds_a
from chainercompat.migration.queries.places import same, spelled_alike
from chainercompat.migration.queries.randomness import builds_link, draws
from chainercompat.migration.queries.surroundings import consumer, is_call_of
from chainercompat.migration.queries.syntax import is_constant, method_name, names_in
from chainercompat.migration.rules.files import File

Loop = Union[ast.For, ast.comprehension, ast.Call]

# Not the same as the calls that reduce an axis: `argmax` tells where an item stands.
ORDER_BLIND = {"all", "any", "len", "max", "mean", "median", "min", "prod", "std", "sum", "var"}
ORDER_BLIND |= {"unique", "sort", "count", "isinstance"}

_PURE_PACKAGES = ("numpy.", "cupy.", "math.", "copy.", "chainer.cuda.", "chainer.functions.")
_PURE_BUILTINS = {"abs", "float", "int", "getattr", "hasattr", "setattr", "type", "range", "zip"}
_PURE_BUILTINS |= {"str", "dict", "set", "frozenset", "sorted", "iter", "list", "tuple"}
_PURE_METHODS = {"astype", "copy", "dot", "fill", "flatten", "ravel", "reshape", "tolist", "clip"}
_PURE_METHODS |= {"startswith", "endswith", "split", "format", "replace", "get", *ORDER_BLIND}
_PURE_METHODS |= {"to_cpu", "to_gpu", "copydata", "copyparams", "addgrad", "addgrads"}
_PURE_METHODS |= {"zerograd", "zerograds", "cleargrad", "cleargrads", "reset_state"}
_PURE_METHODS |= {"params", "namedparams", "links", "namedlinks", "children", "unchain_backward"}
_TRAINING = ("LSTM.__call__", "GRU.__call__", "Optimizer.update", "Method.update")
_GROWING = ("append", "extend", "insert", "add", "update", "setdefault")
_SEQUENCES = ("builtins.list", "builtins.tuple", "builtins.str")


class LoopBody:
    """The body of a `for`, a comprehension or a `map`, with the functions that it runs."""

    def __init__(self, loop: Loop, file: File) -> None:
        self._loop, self._file = loop, file
        self._parts: list[ast.AST] = [*loop.body] if isinstance(loop, ast.For) else []
        if isinstance(loop, ast.comprehension):
            made = file.parent(loop)
            inner = made.generators[made.generators.index(loop) + 1 :]
            self._parts = [it for it in ast.iter_child_nodes(made) if isinstance(it, ast.expr)]
            self._parts += [*loop.ifs, *(it for each in inner for it in (each.iter, *each.ifs))]
        calls = [loop] if isinstance(loop, ast.Call) else self._all(ast.Call)
        self._direct = {target for call in calls for target in file.facts.targets(call)}
        self._callees = {
            it: file.project.by_module[it.module] for it in file.facts.reachable(calls)
        }
        self._calls = [(call, file) for call in calls]
        self._calls += [(call, home) for it, home in self._callees.items() for call in it.calls]

    @property
    def trains(self) -> bool:
        """Whether it changes the weights, or the state of a recurrent link."""
        targets = {it for call, home in self._calls for it in home.facts.targets(call)}
        return any(isinstance(it, str) and it.endswith(_TRAINING) for it in targets)

    @property
    def draws(self) -> bool:
        return any(draws(call, home) or builds_link(call, home) for call, home in self._calls)

    @property
    def runs_link(self) -> bool:
        return any(holds_a(call.func, home, LINK) for call, home in self._calls)

    @property
    def yields(self) -> bool:
        return bool(self._all(ast.Yield) or self._all(ast.YieldFrom))

    @property
    def numbers_items(self) -> bool:
        """`ids[word] = len(ids)`, or the same with a counter."""
        file, counters = self._file, self._counters()
        if isinstance(self._loop, ast.comprehension):
            made = file.parent(self._loop)
            is_dict = isinstance(made, ast.DictComp) or consumer(made, file) == "builtins.dict"
            return is_dict and self._reads(made, counters)
        for store in self._all(ast.Assign):
            if isinstance(item := store.targets[0], ast.Subscript):
                calls = file.within(store.value, ast.Call)
                sized = [it.args[0] for it in calls if is_call_of(it, file, "builtins.len")]
                is_size = any(same(it, item.value, file) for it in sized)
                if is_size or self._reads(store.value, counters):
                    return True
        return False

    @property
    def uses_position(self) -> bool:
        """Whether it counts its iterations, to fill `rows[i]` or to stop after some."""
        indices = [it.slice for it in self._all(ast.Subscript) if isinstance(it.ctx, ast.Store)]
        exits = [self._file.parent(it) for it in self._all(ast.Break)]
        tests = [it.test for it in exits if isinstance(it, ast.If)]
        counters = self._counters()
        return any(self._reads(it, counters) for it in (*indices, *tests))

    @property
    def is_commutative(self) -> bool:
        """Whether any order is known to do, draws and the containers that it fills aside."""
        return (
            all(_is_pure(call, home) for call, home in self._calls)
            and not any(_keeps_count(scope, home) for scope, home in self._callees.items())
            and not (isinstance(self._loop, ast.For) and self._carries_state(self._loop))
        )

    def filled(self) -> Iterator[Located]:
        """The containers that grow as it goes. Of a callee's, only those that outlive the call."""
        for part in self._parts:
            yield from (Located(node, self._file) for node in _grown(part, self._file))
        for scope, home in self._callees.items():
            for node in _grown(scope.node, home):
                is_table = home.is_a(node, "builtins.dict")
                is_local = isinstance(node, ast.Name) and any(
                    isinstance(it.ctx, ast.Store) for it in home.names(node.id, scope.node)
                )
                if not is_local and (is_table or scope in self._direct):
                    yield Located(node, home)

    def _all(self, kind: type[NodeT]) -> list[NodeT]:
        return [node for part in self._parts for node in self._file.within(part, kind)]

    def _counters(self) -> list[ast.expr]:
        """What goes up by one in each iteration."""
        steps = [it.target for it in self._all(ast.AugAssign) if is_constant(it.value, 1)]
        counters: list[ast.expr] = [it for it in steps if not isinstance(it, ast.Subscript)]
        loop = self._loop
        if not isinstance(loop, ast.Call) and is_call_of(
            loop.iter, self._file, "builtins.enumerate"
        ):
            counters += getattr(loop.target, "elts", [loop.target])[:1]
        return counters

    def _reads(self, node: ast.AST, places: list[ast.expr]) -> bool:
        return any(spelled_alike(place, node, self._file) for place in places)

    def _carries_state(self, loop: ast.For) -> bool:
        """Whether an iteration can end the loop, or leave something that a later one reads."""
        file = self._file
        if any(self._all(kind) for kind in (ast.Break, ast.Return)) or self.yields:
            return True
        if any(holds_a(step.value, file, *_SEQUENCES) for step in self._all(ast.AugAssign)):
            return True
        places: list[Any] = [it for kind in PLACES for it in self._all(kind)]
        stores = [it for it in places if isinstance(it.ctx, ast.Store)]
        names = [it for it in stores if isinstance(it, ast.Name) and not is_update(it, file)]
        names += file.within(loop.target, ast.Name)
        if any(is_read_outside(name, loop, file) for name in names):
            return True
        own = {name.id for name in names}
        # What hangs on one of the loop's own variables belongs to that item alone.
        shared = [it for it in places if isinstance(it, ast.Name) or own.isdisjoint(names_in(it))]
        totals = [
            it for it in shared if not isinstance(it.ctx, ast.Load) and not own & names_in(it)
        ]
        if not all(is_update(total, file) for total in totals):
            return True
        # A total is the same in any order, as long as one operator builds it unseen.
        steps = {(ast.dump(it), type(file.parent(it).op)) for it in totals}
        reads = (it for it in shared if isinstance(it.ctx, ast.Load))
        return len(steps) > len(dict(steps)) or any(is_loop_carried(it, loop, file) for it in reads)


def _is_pure(call: ast.Call, file: File) -> bool:
    """A function of the project is judged by the calls in it."""
    for target in file.facts.targets(call):
        if isinstance(target, Scope) or (target or "").startswith(_PURE_PACKAGES):
            continue
        library, _, name = api.stock_name(target or "").rpartition(".")
        is_builtin = library == "builtins" and (name in _PURE_BUILTINS or name in ORDER_BLIND)
        if not is_builtin and method_name(call) not in _PURE_METHODS:
            return False
    return True


def _keeps_count(scope: Scope, file: File) -> bool:
    """Whether a call moves on something that the next call reads, as `self.offset += n` does."""
    function = file.facts.function(scope)
    receiver = function.receiver if function else None
    return bool(scope.outer_names) or any(
        isinstance(use.ctx, ast.Load)
        for step in file.within(scope.node, ast.AugAssign)
        if any(name == receiver or not scope.binds(name) for name in names_in(step.target))
        for use in spelled_alike(step.target, scope.node, file)
    )


def _grown(block: ast.AST, file: File) -> Iterator[ast.expr]:
    for call in file.within(block, ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr in _GROWING:
            yield call.func.value
    for item in file.within(block, ast.Subscript):
        is_table = holds_a(item.value, file, "builtins.dict")
        is_filled = isinstance(item.ctx, ast.Store) or isinstance(file.parent(item), ast.Attribute)
        if is_table and is_filled:
            yield item.value
    for step in file.within(block, ast.AugAssign):
        if file.is_a(step.value, "builtins.list"):
            yield step.target
