"""The abstract value, and the two that stand for what the analysis cannot name."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from typing import NamedTuple

from chainercompat.migration.inference.solver import Solver, Target

Values = frozenset["Value"]
NOTHING: Values = frozenset()
Flow = Solver["Value"]  # Holds the cells through which the values flow.

# The owner of attributes that are set on something unknown; a read of that name anywhere sees them.
UNKNOWN_OWNER = "<unknown owner>"


class Arguments:
    __slots__ = ("keywords", "positional", "rest")

    def __init__(
        self,
        positional: list[Values] | None = None,
        keywords: dict[str, Values] | None = None,
        rest: Values | None = None,
    ) -> None:
        self.positional = positional or []
        self.keywords = keywords or {}
        self.rest = rest  # The elements of `*args`, and whatever follows it.

    def get(self, index: int | None, name: str = "") -> Values:
        if index is not None and index < len(self.positional):
            return self.positional[index]
        if name in self.keywords:
            return self.keywords[name]
        return (self.rest or NOTHING) if index is not None else NOTHING

    def every(self) -> Values:
        return NOTHING.union(*self.positional, *self.keywords.values(), self.rest or NOTHING)

    def after(self, count: int) -> Arguments:
        return Arguments(self.positional[count:], self.keywords, self.rest)

    def led_by(self, first: Values) -> Arguments:
        return Arguments([first, *self.positional], self.keywords, self.rest)


class Key(NamedTuple):
    """What stands in the brackets of a subscript."""

    values: Values = NOTHING
    number: int | None = None
    is_slice: bool = False


class WideningGroup:
    """The values that a set forgets together when it has too many. Kinds are never forgotten."""

    KIND, TEXT, CHAINER, OTHER = range(4)


class Value:
    """One thing that an expression may be. The defaults are those of an unknown thing."""

    group = WideningGroup.OTHER
    is_fixed = False  # Its attributes depend on no cell.

    def __init__(self, label: str) -> None:
        self.label = label
        self.alone: Values = frozenset({self})

    def __repr__(self) -> str:
        return self.label

    def attribute(self, flow: Flow, name: str) -> Values:
        return (FOREIGN if name in _ARRAY_ATTRIBUTES else UNKNOWN).alone | flow.read(
            UNKNOWN_OWNER, name
        )

    def attributes_like(self, flow: Flow, pattern: str) -> Values:
        """What `getattr` gives for a name of which only a glob is known."""
        return UNKNOWN.alone

    def store(self, flow: Flow, name: str, values: Values) -> None:
        flow.write(UNKNOWN_OWNER, name, values)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        flow.reach(None)
        escape(flow, arguments.every())
        return UNKNOWN.alone

    def targets(self, flow: Flow) -> set[Target]:
        """What a call of this value runs first."""
        return {None}

    def elements(self, flow: Flow) -> Values:
        return UNKNOWN.alone

    def item(self, flow: Flow, key: Key) -> Values:
        return self.elements(flow)

    def store_item(self, flow: Flow, key: Key, values: Values) -> None:
        pass

    def escape(self, flow: Flow) -> None:
        """Code that we cannot see holds this value, and may call it with anything."""

    def is_a(self, *classes: str) -> bool:
        """Whether this is an instance of one of these library classes, by their usual names."""
        return False


class Inert(Value):
    """A value that cannot be called or changed."""

    def store(self, flow: Flow, name: str, values: Values) -> None:
        pass

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        return NOTHING

    def targets(self, flow: Flow) -> set[Target]:
        return set()


class _Foreign(Value):
    def attribute(self, flow: Flow, name: str) -> Values:
        return self.alone | flow.read(UNKNOWN_OWNER, name)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        escape(flow, arguments.every())
        return self.alone

    def targets(self, flow: Flow) -> set[Target]:
        return {self.label}

    def elements(self, flow: Flow) -> Values:
        return self.alone


UNKNOWN = Value("unknown")
# Of unknown type, but nothing of Chainer's or the project's: what `json.load` gives, say.
FOREIGN = _Foreign("foreign")
UNKNOWN.group = FOREIGN.group = WideningGroup.KIND

_ARRAY_ATTRIBUTES = frozenset(
    {"data", "array", "grad", "dtype", "astype", "tolist", "shape", "ndim", "size"}
    | {"split", "strip", "rstrip", "lower", "read", "readline", "readlines", "keys", "format"}
)


class Method(Value):
    """A library's method, bound to its receiver. `name` is like `chainer.Link.params`."""

    def __init__(self, receiver: Value, name: str, model: MethodModel) -> None:
        super().__init__(name)
        self.receiver = receiver
        self.name = name
        self._model = model

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        flow.reach(self.name)
        return self._model(flow, self.receiver, arguments)

    def targets(self, flow: Flow) -> set[Target]:
        return {self.name}


MethodModel = Callable[..., Values]


def bind_method(flow: Flow, receiver: Value, name: str, model: MethodModel) -> Values:
    return flow.once((receiver, name), lambda: Method(receiver, name, model)).alone


def inferred(node: ast.AST) -> Values:
    """What the node was last found to be. Like its parent, this is kept on the node itself."""
    return getattr(node, "inferred", NOTHING)


def union(groups: Iterable[Values]) -> Values:
    groups = groups if type(groups) is list else list(groups)
    return groups[0] if len(groups) == 1 else NOTHING.union(*groups)


def attribute(flow: Flow, values: Values, name: str) -> Values:
    if len(values) != 1:
        return flow.derive(_attribute_of_several, values, name)
    (value,) = values
    if value.is_fixed:
        return value.attribute(flow, name)
    return flow.derive(type(value).attribute, value, name)


def _attribute_of_several(values: Values, flow: Flow, name: str) -> Values:
    return NOTHING.union(*[flow.derive(type(each).attribute, each, name) for each in values])


def call(flow: Flow, values: Values, arguments: Arguments) -> Values:
    if len(values) == 1:
        (value,) = values
        return value.call(flow, arguments)
    return _call_several(flow, values, arguments) if values else NOTHING


def _call_several(flow: Flow, values: Values, arguments: Arguments) -> Values:
    """Apart, since a comprehension would make `call` build a closure each time."""
    return NOTHING.union(*[each.call(flow, arguments) for each in values])


def elements(flow: Flow, values: Values) -> Values:
    if len(values) != 1:
        return NOTHING.union(*[each.elements(flow) for each in values])
    (value,) = values
    return value.elements(flow)


def escape(flow: Flow, values: Values) -> None:
    for value in values:
        if value.group > WideningGroup.TEXT:
            value.escape(flow)
