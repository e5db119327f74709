"""The project's own functions and classes, and their instances."""

from __future__ import annotations

import ast
from typing import Union

from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.inference.externals import External, Object
from chainercompat.migration.inference.kinds import STR, text
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.solver import Target
from chainercompat.migration.inference.values import (
    NOTHING,
    UNKNOWN,
    Arguments,
    Flow,
    Key,
    Value,
    Values,
    call,
    elements,
    union,
)
from chainercompat.migration.inference.varargs import VarArgs

RESULT = "<result>"
INSTANCES = "<instances>"
_HIERARCHY = "<hierarchy>"
_BARE_LINKS = ("chainer.Link", "chainer.Chain", "chainer.ChainList")


class Function(Value):
    """`role` is function, method, classmethod, staticmethod or property."""

    def __init__(self, scope: Scope, owner: Class | None, role: str) -> None:
        super().__init__(f"function {getattr(scope.node, 'name', '<lambda>')}")
        self.scope = scope
        self.owner = owner
        self.role = role
        args: ast.arguments = scope.node.args
        names = [parameter.arg for parameter in (*args.posonlyargs, *args.args)]
        takes_receiver = bool(names) and role not in ("function", "staticmethod")
        self.receiver = names[0] if takes_receiver else None
        self.positional = names[takes_receiver:]
        self.named = [*self.positional, *(parameter.arg for parameter in args.kwonlyargs)]
        self.rest = VarArgs() if args.vararg else None
        self.other_keywords = Mapping("dict") if args.kwarg else None
        self.is_called = False
        self.is_offered = False  # A library offers it to its users.
        self.bound = Bound(self)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        return self.invoke(flow, arguments.after(1) if self.receiver else arguments)

    def invoke(self, flow: Flow, arguments: Arguments) -> Values:
        """Call it with what follows the receiver, which is always any instance of its class."""
        self.is_called = True
        flow.reach(self.scope)
        for name, values in zip(self.positional, arguments.positional):
            flow.write(self, name, values)
        if self.rest:
            self.rest.take(flow, arguments.positional[len(self.positional) :])
            self.rest.add(flow, arguments.rest or NOTHING)
        if arguments.rest:
            for name in self._open_to_rest(arguments):
                flow.write(self, name, arguments.rest)
        for name, values in arguments.keywords.items():
            if name in self.named:
                flow.write(self, name, values)
                continue
            if self.other_keywords:
                self.other_keywords.put(flow, text(name), values)
            if name == "*":
                for each in self.named[len(arguments.positional) :]:
                    flow.write(self, each, values)
        flow.enter(self.scope)
        return flow.read(self, RESULT)

    def _open_to_rest(self, arguments: Arguments) -> list[str]:
        unfilled = self.positional[len(arguments.positional) :]
        return [name for name in unfilled if name not in arguments.keywords]

    def targets(self, flow: Flow) -> set[Target]:
        return {self.scope}

    def escape(self, flow: Flow) -> None:
        self.is_called = True
        for name in self.named:
            flow.write(self, name, UNKNOWN.alone)
        if self.rest:
            self.rest.add(flow, UNKNOWN.alone)
        if self.other_keywords:
            self.other_keywords.put(flow, STR.alone, UNKNOWN.alone)


class Bound(Value):
    def __init__(self, function: Function) -> None:
        super().__init__(f"bound {function.label}")
        self.function = function

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        return self.function.invoke(flow, arguments)

    def targets(self, flow: Flow) -> set[Target]:
        return self.function.targets(flow)

    def escape(self, flow: Flow) -> None:
        self.function.escape(flow)


class Class(Value):
    def __init__(self, scope: Scope) -> None:
        super().__init__(f"class {scope.node.name}")
        self.scope = scope
        self.instance = Instance(self)
        self.super = Super(self)
        self.ancestors: list[Ancestor] = [self]  # In the order of attribute lookup.
        self._bases: list[Values] = []
        self._children: dict[Class, None] = {}

    def set_bases(self, flow: Flow, bases: list[Values]) -> None:
        flow.write(self, INSTANCES, self.instance.alone)
        if bases != self._bases:
            self._bases = bases
            self._linearise(flow)

    def _linearise(self, flow: Flow) -> None:
        found: list[Ancestor] = [self]
        for base in (each for group in self._bases for each in sorted(group, key=repr)):
            if isinstance(base, Class) and self not in base.ancestors:
                base._children[self] = None
                found += base.ancestors
            elif isinstance(base, External) and base.name != "builtins.object":
                found.append(base)
        # Keeping the last of each puts a shared base after all that derive from it.
        ancestors = list(reversed(dict.fromkeys(reversed(found))))
        if ancestors == self.ancestors:
            return
        self.ancestors = ancestors
        external = [ancestor for ancestor in ancestors if isinstance(ancestor, External)]
        of_chainer = (each for each in external if each.package in ("chainer", "chainercompat"))
        self.instance.set_base(next(of_chainer, external[0] if external else None))
        flow.write(self, _HIERARCHY, union([ancestor.alone for ancestor in ancestors]))
        for ancestor in ancestors:
            flow.write(ancestor, INSTANCES, self.instance.alone)
        for child in list(self._children):
            child._linearise(flow)

    def lookup(self, flow: Flow, name: str, after: Class | None = None) -> Values:
        """A member as an instance sees it; with `after`, as `super` does."""
        return flow.derive(Class._lookup, self, (name, after))

    def _lookup(self, flow: Flow, wanted: tuple[str, Class | None]) -> Values:
        name, after = wanted
        flow.read(self, _HIERARCHY)
        start = self.ancestors.index(after) + 1 if after in self.ancestors else 0
        ancestors = self.ancestors[start:]
        if name == "__call__":  # A bare link has none of its own, so a mixin after it is heard.
            ancestors.sort(key=lambda each: each.label in _BARE_LINKS)
        for ancestor in ancestors:
            if isinstance(ancestor, External):
                if found := self.instance.library_member(flow, name, ancestor):
                    return found
            elif ancestor.scope.binds(name):
                return union([_bind(flow, each) for each in flow.read(ancestor, name)])
        return NOTHING

    def attribute(self, flow: Flow, name: str) -> Values:
        flow.read(self, _HIERARCHY)
        for ancestor in self.ancestors:
            if isinstance(ancestor, External):
                return ancestor.attribute(flow, name) | flow.read(self, name)
            if ancestor.scope.binds(name):
                found = flow.read(ancestor, name)
                return union([_bind(flow, each, on_class=True) for each in found])
        return flow.read(self, name)

    def store(self, flow: Flow, name: str, values: Values) -> None:
        flow.write(self, name, values)
        self.instance.store(flow, name, values)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        call(flow, self.lookup(flow, "__init__"), arguments)
        return self.instance.alone

    def targets(self, flow: Flow) -> set[Target]:
        return {target for each in self.lookup(flow, "__init__") for target in each.targets(flow)}

    def escape(self, flow: Flow) -> None:
        for constructor in self.lookup(flow, "__init__"):
            constructor.escape(flow)


Ancestor = Union[Class, External]


def _bind(flow: Flow, value: Value, on_class: bool = False) -> Values:
    if not isinstance(value, Function) or not value.receiver:
        return value.alone
    if on_class:
        return (value.bound if value.role == "classmethod" else value).alone
    return value.invoke(flow, Arguments()) if value.role == "property" else value.bound.alone


class Instance(Object):
    """Every instance of one class of the project."""

    def __init__(self, cls: Class) -> None:
        super().__init__(f"a {cls.scope.node.name}", None)
        self.cls = cls

    def member(self, flow: Flow, name: str) -> Values:
        return self.cls.alone if name == "__class__" else self.cls.lookup(flow, name)

    def attribute(self, flow: Flow, name: str) -> Values:
        found = super().attribute(flow, name)
        is_missing = self.forwards(flow) and not (self.member(flow, name) or self.field(flow, name))
        return found | UNKNOWN.alone if is_missing else found

    def forwards(self, flow: Flow) -> bool:
        """Whether its `__getattr__` may find a missing member on some other object."""
        return bool(self.member(flow, "__getattr__"))

    def elements(self, flow: Flow) -> Values:
        found = self._special(flow, "__next__") | self._special(flow, "next")
        if iterator := self._special(flow, "__iter__"):
            others = frozenset(each for each in iterator if not isinstance(each, Instance))
            return found | elements(flow, others)
        return found | self._special(flow, "__getitem__", UNKNOWN.alone) | super().elements(flow)

    def item(self, flow: Flow, key: Key) -> Values:
        return self._special(flow, "__getitem__", key.values) or super().item(flow, key)

    def store_item(self, flow: Flow, key: Key, values: Values) -> None:
        self._special(flow, "__setitem__", key.values, values)

    def _special(self, flow: Flow, name: str, *arguments: Values) -> Values:
        return call(flow, self.member(flow, name), Arguments(list(arguments)))


class Super(Value):
    def __init__(self, cls: Class) -> None:
        super().__init__(f"super of {cls.label}")
        self.cls = cls

    def attribute(self, flow: Flow, name: str) -> Values:
        classes = [each.cls for each in flow.read(self.cls, INSTANCES) if type(each) is Instance]
        return union([cls.lookup(flow, name, after=self.cls) for cls in classes])
