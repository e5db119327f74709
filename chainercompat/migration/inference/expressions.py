"""Evaluates the expressions of one scope."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from chainercompat.migration.inference import operators
from chainercompat.migration.inference.bindings import Binder
from chainercompat.migration.inference.containers import (
    Mapping,
    collection,
    fixed_tuple,
    mapping,
    named_entries,
)
from chainercompat.migration.inference.definitions import RESULT, Function, Instance
from chainercompat.migration.inference.externals import XP, external
from chainercompat.migration.inference.kinds import (
    ARRAY,
    ARRAYS,
    BOOL,
    BYTES,
    FLOAT,
    INT,
    NONE,
    SHAPE,
    STR,
    text,
)
from chainercompat.migration.inference.modules import BUILTINS, starred
from chainercompat.migration.inference.namespaces import (
    LOOK_ALIKE,
    LOOKED_UP,
    NAMESPACES,
    escapes_at,
)
from chainercompat.migration.inference.scopes import FunctionNode
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Arguments,
    Flow,
    Value,
    Values,
    attribute,
    call,
    elements,
    inferred,
    union,
)
from chainercompat.migration.inference.varargs import VarArgs
from chainercompat.migration.inference.widening import WIDENING_LIMIT

_CONSTANTS = {type(None): NONE, bool: BOOL, int: INT, float: FLOAT, bytes: BYTES}
# A method's name says little about the callee when many classes define it.
_MOST_METHODS_OF_ONE_NAME = 6
_METHODS = "every method"


class Evaluator(Binder):
    def evaluate(self, node: Any) -> Values:
        node_type = type(node)
        # A third of all nodes are local names, so they are spared the dispatch.
        if node_type is not ast.Name or (values := self._plain_locals.get(node.id)) is None:
            values = _EVALUATORS[node_type](self, node)
        if len(values) > 1:
            values = self.flow.shared(
                self.flow.widened(values) if len(values) > WIDENING_LIMIT else values
            )
        node.inferred = values
        if not NAMESPACES.isdisjoint(values) and escapes_at(node, values):
            return LOOKED_UP | values.difference(NAMESPACES)
        return values

    def define(self, node: FunctionNode, role: str = "function") -> Function:
        scope = self.scope.module.scopes[node]
        function = self.state.functions.get(scope)
        if function is None:
            owner = self.state.classes.get(self.scope)
            function = self.state.functions[scope] = Function(scope, owner, role)
            if owner and not isinstance(node, ast.Lambda):
                self.flow.write(_METHODS, node.name, function.bound.alone)
            self.flow.schedule(scope)
        args = node.args
        defaults = [
            *zip(reversed([*args.posonlyargs, *args.args]), reversed(args.defaults)),
            *zip(args.kwonlyargs, args.kw_defaults),
        ]
        for parameter, default in defaults:
            if default:
                self.flow.write(function, parameter.arg, self.evaluate(default))
        return function

    def operate(self, node: ast.BinOp | ast.AugAssign, left: Values, right: Values) -> Values:
        self.flow.node = node
        return operators.binary(self.flow, node.op, left, right, self.scope.module.floors_division)

    def _opaque(self, node: ast.AST) -> Values:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
        return UNKNOWN.alone

    def _Constant(self, node: ast.Constant) -> Values:
        value = node.value
        if type(value) is str:
            return text(value) if len(value) <= 40 else STR.alone
        return _CONSTANTS.get(type(value), FOREIGN).alone

    def _JoinedStr(self, node: ast.JoinedStr) -> Values:
        self._opaque(node)
        return text("".join(str(p.value) if type(p) is ast.Constant else "*" for p in node.values))

    def _Name(self, node: ast.Name) -> Values:
        name = node.id
        if name in self.locals:
            if name in self.scope.module.shared_names:
                return self.locals[name] | self.flow.read(self.scope, (name, "from within"))
            return self.locals[name]
        flow, owner = self.flow, self.scope.owner_of(name)
        if owner is self.scope and owner.parent:
            if not owner.is_class:
                return NOTHING
            owner = owner.parent.owner_of(name)
        if owner and owner is not self.scope:
            return flow.read(owner, name)
        values = starred(flow, self.scope.module, name)
        if not values and name in BUILTINS:
            return external(f"builtins.{name}").alone
        return values | flow.read(owner, name) if owner else self.or_unknown(node, values)

    def _Attribute(self, node: ast.Attribute) -> Values:
        owners = self.evaluate(node.value)
        if not owners:
            return NOTHING
        found = attribute(self.flow, owners, node.attr)
        if FOREIGN in found and node.attr == "shape":  # Integers, whichever library made the array.
            found = found - FOREIGN.alone | SHAPE.alone
        elif node.attr == "xp" and UNKNOWN in found:  # A link's array module.
            found |= XP
        if UNKNOWN in found and any(_wraps(each, self.flow) for each in owners):
            self.note(node.value, owners | UNKNOWN.alone)  # Rules must allow for what it wraps.
        if found and node not in self.unresolved:
            return found
        if found or node.attr in self.state.settable_attributes:
            return self.or_unknown(node, found)
        # No later round will find it, unless a link registers it under a name that it builds.
        is_inherited = all(
            type(each) is Instance and not each.is_a("chainer.Link") for each in owners
        )
        return UNKNOWN.alone if is_inherited else self.or_unknown(node, found)

    def _Subscript(self, node: ast.Subscript) -> Values:
        owners, key = self.evaluate(node.value), self._key(node.slice)
        if not owners:
            return NOTHING
        self.flow.node = node
        return self.or_unknown(node, union([owner.item(self.flow, key) for owner in owners]))

    def _Call(self, node: ast.Call) -> Values:
        func, flow = node.func, self.flow
        callees, arguments = self.evaluate(func), self._arguments(node)
        if not callees:
            return NOTHING
        flow.node = node
        if type(func) is ast.Attribute:
            if UNKNOWN in callees:
                if func.attr == "setup":  # Of an optimizer that was looked up, or is wrapped.
                    links = frozenset(it for it in arguments.get(0) if it.is_a("chainer.Link"))
                    UNKNOWN.store(flow, "target", links)
                candidates = flow.read(_METHODS, func.attr)
                call(
                    flow,
                    candidates if len(candidates) <= _MOST_METHODS_OF_ONE_NAME else NOTHING,
                    arguments,
                )
            elif func.attr == "format" and isinstance(func.value, ast.Constant):
                return operators.formatted(str(func.value.value))
        found = call(flow, callees, arguments)
        if UNKNOWN in callees and LOOK_ALIKE in arguments.get(0):  # As in `attrgetter(name)(L)`.
            found |= LOOKED_UP
        return found if found and node not in self.unresolved else self.or_unknown(node, found)

    def _arguments(self, node: ast.Call) -> Arguments:
        arguments = Arguments()
        for argument in node.args:
            values = self.evaluate(argument)
            if arguments.rest is None and type(argument) is not ast.Starred:
                arguments.positional.append(values)
            elif arguments.rest is None and (rest := self._passed_on(argument, node)):
                placed, arguments.rest = rest.spread(self.flow)
                arguments.positional += placed
            else:
                arguments.rest = (arguments.rest or NOTHING) | values
        named = arguments.keywords
        for keyword in node.keywords:
            values = self.evaluate(keyword.value)
            if keyword.arg:
                named[keyword.arg] = values
                continue
            for each in values:
                known = isinstance(each, Mapping)
                entries = named_entries(self.flow, each) if known else {"*": UNKNOWN.alone}
                for name, held in entries.items():
                    named[name] = named.get(name, NOTHING) | held
        return arguments

    def _passed_on(self, starred: Any, call: ast.Call) -> VarArgs | None:
        """A function's own `*args`, where nothing follows whose position would depend on it."""
        first, *others = inferred(starred.value) or [None]
        is_last = starred is call.args[-1]
        return first if type(first) is VarArgs and is_last and not others else None

    def _Starred(self, node: ast.Starred) -> Values:
        iterable = self.evaluate(node.value)
        return self.or_unknown(node, elements(self.flow, iterable)) if iterable else NOTHING

    def _BinOp(self, node: ast.BinOp) -> Values:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        template = node.left.value if type(node.left) is ast.Constant else None
        if isinstance(template, str) and isinstance(node.op, ast.Mod):
            return operators.formatted(template)
        if operators.may_be_fraction(node.op, node.right):
            right |= FLOAT.alone
        return self.operate(node, left, right)

    def _UnaryOp(self, node: ast.UnaryOp) -> Values:
        values = self.evaluate(node.operand)
        if isinstance(node.op, ast.Not):
            return BOOL.alone
        return operators.binary(self.flow, ast.Mult(), values, INT.alone, floors=False)

    def _Compare(self, node: ast.Compare) -> Values:
        operands = union([self.evaluate(each) for each in (node.left, *node.comparators)])
        is_identity = isinstance(node.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn))
        return (BOOL if is_identity or ARRAYS.isdisjoint(operands) else ARRAY).alone

    def _BoolOp(self, node: ast.BoolOp) -> Values:
        is_and = isinstance(node.op, ast.And)
        mark, results = self.environment.mark(), []
        for operand in node.values:
            values = self.evaluate(operand)
            results.append(values if is_and or operand is node.values[-1] else values - NONE.alone)
            self.narrow(operand, is_and)
        self.environment.add(self.environment.ever_since(mark))
        return union(results)

    def _IfExp(self, node: ast.IfExp) -> Values:
        self.evaluate(node.test)
        values = NOTHING
        for branch, holds in ((node.body, True), (node.orelse, False)):
            mark = self.environment.mark()
            self.narrow(node.test, holds)
            values |= self.evaluate(branch)
            self.environment.undo(mark)
        return values

    def _NamedExpr(self, node: ast.NamedExpr) -> Values:
        values = self.evaluate(node.value)
        self.assign(node.target, values)
        return values

    def _Lambda(self, node: ast.Lambda) -> Values:
        return self.define(node).alone

    def _Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Values:
        parts = [self.evaluate(part) for part in node.elts]
        self.flow.node = node
        if isinstance(node, ast.Tuple) and not any(type(p) is ast.Starred for p in node.elts):
            return fixed_tuple(self.flow, parts)
        return collection(self.flow, type(node).__name__.lower(), union(parts))

    _List = _Set = _Tuple

    def _Dict(self, node: ast.Dict) -> Values:
        self.flow.node = node
        made = mapping(self.flow)
        for key, value in zip(node.keys, node.values):
            if key is None:
                made.merge(self.flow, self.evaluate(value))
            else:
                made.put(self.flow, self.evaluate(key), self.evaluate(value))
        return made.alone

    def _ListComp(self, node: Any) -> Values:
        mark = self.environment.mark()
        for loop in node.generators:
            self.assign(loop.target, self.iterate(loop))
            for test in loop.ifs:
                self.evaluate(test)
                self.narrow(test, True)
        is_dict = isinstance(node, ast.DictComp)
        parts = [
            self.evaluate(part) for part in ((node.key, node.value) if is_dict else (node.elt,))
        ]
        self.environment.undo(mark)
        self.flow.node = node
        if is_dict:
            mapping(self.flow).put(self.flow, *parts)
            return mapping(self.flow).alone
        kind = {ast.ListComp: "list", ast.SetComp: "set"}.get(type(node), "iterator")
        return collection(self.flow, kind, parts[0])

    _SetComp = _DictComp = _GeneratorExp = _ListComp

    def _Yield(self, node: ast.Yield | ast.YieldFrom) -> Values:
        values = self.evaluate(node.value) if node.value else NONE.alone
        if isinstance(node, ast.YieldFrom):
            values = elements(self.flow, values)
        self.flow.node = self.scope.node
        generator = collection(self.flow, "iterator", values)
        self.flow.write(self.state.functions.get(self.scope), RESULT, generator)
        return UNKNOWN.alone

    _YieldFrom = _Yield


def _wraps(value: Value, flow: Flow) -> bool:
    return type(value) is Instance and value.forwards(flow)


_EVALUATORS: dict[type, Callable[[Evaluator, Any], Values]] = {
    node_type: getattr(Evaluator, f"_{node_type.__name__}", Evaluator._opaque)
    for node_type in ast.expr.__subclasses__()
}
