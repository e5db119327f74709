"""Interprets the statements of one scope."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.definitions import (
    INSTANCES,
    RESULT,
    Class,
    Function,
    Instance,
)
from chainercompat.migration.inference.environment import Bindings
from chainercompat.migration.inference.expressions import Evaluator
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.modules import STARS, Module
from chainercompat.migration.inference.project_state import ProjectState
from chainercompat.migration.inference.scopes import Scope, bound_name
from chainercompat.migration.inference.solver import StatementMemo, Task
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Arguments,
    Values,
    attribute,
    call,
    elements,
    inferred,
    union,
)
from chainercompat.migration.inference.widening import widen

_line = operator.attrgetter("statement.lineno")
_ROLES = {"classmethod": "classmethod", "staticmethod": "staticmethod", "property": "property"}
_ROLES |= {"cached_property": "property", "abstractproperty": "property"}
# Decorators that change neither the arguments nor the result.
_TRANSPARENT = frozenset({*_ROLES, "abstractmethod", "wraps", "make_extension"})


def interpret(state: ProjectState, scope: Scope, causes: list[Task]) -> None:
    """Run a scope, or only its statements among the `causes` if that changes no local name."""
    interpreter = Interpreter(state, scope)
    stale = [each for each in causes if type(each) is StatementMemo]
    if len(stale) == len(causes) and interpreter.refresh(stale):
        return
    function = state.functions.get(scope)
    if function is None:
        interpreter.run(scope.node.body)
    else:
        interpreter.run_function(function)


class Interpreter(Evaluator):
    """A statement's method returns True if control never goes on to the next statement."""

    def __init__(self, state: ProjectState, scope: Scope) -> None:
        super().__init__(state, scope)
        self._loops: list[tuple[int, Bindings]] = []

    def run_function(self, function: Function) -> None:
        flow, node = self.flow, self.scope.node
        if function.receiver and function.owner:
            receivers = flow.read(function.owner, INSTANCES)
            if function.role == "classmethod":
                receivers = frozenset(each.cls for each in receivers if type(each) is Instance)
            self.bind(function.receiver, receivers)
        for name in function.named:
            self.bind(name, flow.read(function, name))
        if function.rest:
            self.bind(node.args.vararg.arg, function.rest.alone)
        if function.other_keywords:
            self.bind(node.args.kwarg.arg, function.other_keywords.alone)
        if isinstance(node, ast.Lambda):
            flow.write(function, RESULT, self.evaluate(node.body))
        elif not self.run(node.body) and not self.scope.is_generator:
            flow.write(function, RESULT, NONE.alone)

    def run(self, statements: list[Any]) -> bool:
        ends = False
        for statement in statements:
            node_type = type(statement)
            if node_type in _WITH_BLOCKS:
                ends = _INTERPRETERS[node_type](self, statement) or ends
            elif (
                node_type is not ast.Expr or type(statement.value) is not ast.Constant
            ):  # A docstring.
                ends = self._memoized(statement, _INTERPRETERS[node_type]) or ends
        return ends

    def refresh(self, memos: list[StatementMemo]) -> bool:
        """Run only these statements again. False once one changes what the others would see."""
        for memo in sorted(memos, key=_line):
            if not memo.is_stale:
                continue
            if "isinstance" in memo.statement.reads:  # What a test narrows is not in its effect.
                return False
            effect = _effect(memo)
            for name, values in zip(memo.statement.reads, memo.inputs):
                if values is not None:
                    self.locals[name] = values
            self._memoized(memo.statement, memo.interpret)
            self.locals.clear()
            if _effect(memo) != effect:
                return False
        return True

    def _memoized(self, statement: Any, interpret: Callable[[Interpreter, Any], Any]) -> Any:
        """Run a simple statement or a header, or repeat its effect if its inputs are the same."""
        inputs, memo = (*map(self.locals.get, statement.reads),), statement.memo
        if memo is None:
            memo = statement.memo = StatementMemo(self.scope, statement, interpret)
            self.state.memos.append(memo)
        elif not memo.is_stale and memo.inputs == inputs:
            if memo.changes:
                self.environment.redo(memo.changes)
            return memo.result
        flow, trail = self.flow, self.environment.trail
        mark, outer, flow.task = len(trail), flow.task, memo
        memo.inputs, memo.is_stale = inputs, False
        memo.result = interpret(self, statement)
        memo.changes = trail[mark:] if len(trail) > mark else None
        flow.task = outer
        return memo.result

    def _other(self, node: ast.stmt) -> bool:
        self._opaque(node)
        return isinstance(node, ast.Raise)

    def _test(self, node: ast.If | ast.While) -> None:
        self.evaluate(node.test)

    def _Match(self, node: Any) -> None:
        self.evaluate(node.subject)
        for case in node.cases:
            mark = self.environment.mark()
            for part in ast.walk(case.pattern):
                if name := getattr(part, "name", None):
                    self.bind(name, UNKNOWN.alone)
            self.run(case.body)
            self.environment.add(self.environment.ever_since(mark))

    def _Expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def _Return(self, node: ast.Return) -> bool:
        values = self.evaluate(node.value) if node.value else NONE.alone
        if not self.scope.is_generator:
            self.flow.write(self.state.functions.get(self.scope), RESULT, values)
        return True

    def _Assign(self, node: ast.Assign) -> None:
        values = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, values)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.evaluate(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        before, operand = self.evaluate(node.target), self.evaluate(node.value)
        lists = frozenset(each for each in before if each.is_a("builtins.list"))
        for each in lists:
            if isinstance(each, Collection):
                each.add(self.flow, elements(self.flow, operand))
        self.assign(node.target, lists | self.operate(node, before - lists, operand))
        self.note(node.target, before)

    def _If(self, node: Any) -> bool:
        self._memoized(node, Interpreter._test)
        environment, continuing = self.environment, []
        mark, narrows = environment.mark(), "isinstance" in node.reads
        for body, holds in ((node.body, True), (node.orelse, False)):
            if narrows:
                self.narrow(node.test, holds)
            ends = body and self.run(body)
            bindings = environment.undo(mark) if body or narrows else {}
            if not ends:
                continuing.append(bindings)
        if any(continuing):
            environment.join(continuing)
        return not continuing

    def _For(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        items = (
            NOTHING if isinstance(node, ast.While) else self._memoized(node, Interpreter.iterate)
        )
        # What a round may leave behind, at its end or at a jump; kept, so that nesting stays cheap.
        carried, before = self.state.loops[node], None
        while carried != before:
            before = dict(carried)
            mark = self.environment.mark()
            self.environment.add(carried)
            self._loops.append((mark, carried))
            if isinstance(node, ast.While):
                self._memoized(node, Interpreter._test)
            else:
                self.assign(node.target, items)
            self.run(node.body)
            self._Continue(node)
            self._loops.pop()
            self.environment.undo(mark)
        self.environment.add(carried)
        mark = self.environment.mark()
        self.run(node.orelse)
        self.environment.add(self.environment.ever_since(mark))

    _AsyncFor = _While = _For

    def _Continue(self, node: ast.stmt) -> bool:
        for mark, carried in self._loops[-1:]:
            for name, values in self.environment.since(mark).items():
                if carried.get(name) is not values:
                    carried[name] = widen(carried.get(name, NOTHING), values)
        return True

    _Break = _Continue

    def _Try(self, node: ast.Try) -> bool:
        environment, mark = self.environment, self.environment.mark()
        ends = self.run(node.body)
        midway = environment.ever_since(mark)
        ends |= self.run(node.orelse)
        finished = environment.undo(mark)
        continuing = [] if ends else [finished]
        for handler in node.handlers:
            environment.add(midway)
            self._opaque(handler)
            if handler.name:
                self.bind(handler.name, FOREIGN.alone)
            ends = self.run(handler.body)
            bindings = environment.undo(mark)
            continuing += [] if ends else [bindings]
        environment.join(continuing or [midway])
        return self.run(node.finalbody) or not continuing

    _TryStar = _Try

    def _With(self, node: ast.With | ast.AsyncWith) -> bool:
        self._memoized(node, Interpreter._items)
        return self.run(node.body)

    _AsyncWith = _With

    def _items(self, node: ast.With | ast.AsyncWith) -> None:
        for item in node.items:
            managers = self.evaluate(item.context_expr)
            if item.optional_vars:
                self.assign(item.optional_vars, self._enter(managers))

    def _enter(self, managers: Values) -> Values:
        objects = frozenset(each for each in managers if isinstance(each, Object))
        entered = call(self.flow, attribute(self.flow, objects, "__enter__"), Arguments())
        return (managers - objects) | entered

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            finder, importer = self.state.finder, self.scope.module
            name = alias.name if alias.asname else bound_name(alias)
            self._bind_import(alias, (finder.find(importer, name) or UNKNOWN).alone)

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self.state.finder.find(self.scope.module, node.module, node.level) or UNKNOWN
        self.note(node, module.alone)
        for alias in node.names:
            if alias.name == "*":
                if isinstance(module, Module) and module.parsed:
                    self.flow.enter(module.parsed.scope)
                self.flow.write(self.scope.module.scope, STARS, module.alone)
            else:
                found = module.attribute(self.flow, alias.name)
                self._bind_import(alias, self.or_unknown(alias, found))

    def _bind_import(self, alias: ast.alias, values: Values) -> None:
        self.note(alias, values)
        self.bind(bound_name(alias), values)

    def _FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        decorators = [self.evaluate(decorator) for decorator in node.decorator_list]
        names = [_last_name(decorator) for decorator in node.decorator_list]
        role = "method" if self.scope.is_class else "function"
        function = self.define(node, next((_ROLES[n] for n in names if n in _ROLES), role))
        self.note(node, function.alone)
        if not _TRANSPARENT.issuperset(names):
            function.escape(self.flow)
            self.flow.write(function, RESULT, UNKNOWN.alone)
            self._decorate(function, decorators)
        if "setter" not in names:
            self.bind(node.name, function.alone)

    _AsyncFunctionDef = _FunctionDef

    def _decorate(self, function: Function, decorators: list[Values]) -> None:
        """The wrappers that the project's own decorators make get what the function gets."""
        flow = self.flow
        own = frozenset(each for each in union(decorators) if isinstance(each, Function))
        given = Arguments([flow.read(function, name) for name in function.positional])
        if function.receiver and function.owner:
            given = given.led_by(flow.read(function.owner, INSTANCES))
        for wrapper in call(flow, own, Arguments([UNKNOWN.alone])):
            if isinstance(wrapper, Function):
                wrapper.escape(flow)
                wrapper.call(flow, given)

    def _ClassDef(self, node: ast.ClassDef) -> None:
        scope = self.scope.module.scopes[node]
        if scope not in self.state.classes:
            self.state.classes[scope] = Class(scope)
        cls = self.state.classes[scope]
        for extra in (*node.decorator_list, *(keyword.value for keyword in node.keywords)):
            self.evaluate(extra)
        cls.set_bases(self.flow, [group for base in node.bases for group in self._bases(base)])
        Interpreter(self.state, scope).run(node.body)
        self.note(node, cls.alone)
        self.bind(node.name, cls.alone)

    def _bases(self, base: ast.expr) -> list[Values]:
        values = self.evaluate(base)
        if isinstance(base, ast.Call) and _last_name(base) == "with_metaclass":
            return [inferred(argument) for argument in base.args[1:]]
        return [values]


def _effect(memo: StatementMemo) -> object:
    return memo.result, [(name, values) for name, _, values in memo.changes or ()]


def _last_name(node: ast.expr) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


_INTERPRETERS: dict[type[ast.stmt], Callable[[Interpreter, Any], bool | None]] = {
    node_type: getattr(Interpreter, f"_{node_type.__name__}", Interpreter._other)
    for node_type in ast.stmt.__subclasses__()
}
# These hold statements, or jump out of them, so each must be run every time.
_WITH_BLOCKS = frozenset(
    node_type for node_type in _INTERPRETERS if {"body", "cases"} & set(node_type._fields)
).union([ast.Break, ast.Continue]) - {ast.FunctionDef, ast.AsyncFunctionDef}
