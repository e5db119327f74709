"""Lists, tuples, sets, iterators and dicts: one value for each place that makes one."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fnmatch import fnmatchcase

from chainercompat.migration.inference.kinds import INT, NONE, NUMBERS, Text, patterns, text
from chainercompat.migration.inference.values import (
    NOTHING,
    UNKNOWN,
    Arguments,
    Flow,
    Inert,
    Key,
    Value,
    Values,
    bind_method,
    elements,
    escape,
    union,
)

CONTENTS = "<contents>"
_KEYS = "<keys>"


class Collection(Inert):
    """`kind` is list, tuple, set or iterator. `slots` is the length of a tuple, if it is fixed."""

    def __init__(self, kind: str, slots: int | None = None) -> None:
        super().__init__(kind)
        self.kind = kind
        self.slots = slots

    def is_a(self, *classes: str) -> bool:
        return f"builtins.{self.kind}" in classes

    def add(self, flow: Flow, values: Values) -> None:
        flow.write(self, CONTENTS, values)

    def elements(self, flow: Flow) -> Values:
        return flow.read(self, CONTENTS)

    def item(self, flow: Flow, key: Key) -> Values:
        if key.is_slice:
            return collection(flow, self.kind, self.elements(flow)) if self.slots else self.alone
        if self.slots and key.number is not None:
            fits = -self.slots <= key.number < self.slots
            return flow.read(self, key.number % self.slots) if fits else NOTHING
        return self.elements(flow)

    def store_item(self, flow: Flow, key: Key, values: Values) -> None:
        self.add(flow, elements(flow, values) if key.is_slice else values)

    def attribute(self, flow: Flow, name: str) -> Values:
        if name not in _COLLECTION_METHODS:
            return NOTHING
        return bind_method(
            flow, self, f"builtins.{self.kind}.{name}", lambda *call: self._method(name, *call)
        )

    def _method(self, name: str, flow: Flow, _: Value, arguments: Arguments) -> Values:
        if name in ("append", "appendleft", "add", "insert"):
            self.add(flow, arguments.get(int(name == "insert")))
        elif name in ("extend", "update"):
            self.add(flow, elements(flow, arguments.get(0)))
        elif name in ("pop", "popleft", "next"):
            return self.elements(flow)
        elif name in ("index", "count"):
            return INT.alone
        elif name == "sort":
            escape(flow, arguments.every())
        return self.alone if name == "copy" else NONE.alone


_COLLECTION_METHODS = frozenset(
    {"append", "appendleft", "add", "insert", "extend", "update", "pop", "popleft", "next"}
    | {"index", "count", "sort", "copy", "remove", "reverse", "clear", "discard"}
)


class Mapping(Inert):
    """A dict. Entries are kept apart by key as far as the keys are known strings."""

    def is_a(self, *classes: str) -> bool:
        return "builtins.dict" in classes

    def put(self, flow: Flow, keys: Values, values: Values) -> None:
        flow.write(self, _KEYS, keys)
        flow.write(self, CONTENTS, values)
        store_named(flow, self, patterns(keys), values)

    def merge(self, flow: Flow, sources: Values) -> None:
        """Take the entries of other dicts, or of iterables of pairs."""
        for source in sources:
            if isinstance(source, Mapping):
                flow.write(self, _KEYS, source.elements(flow))
                for pattern, values in named_entries(flow, source).items():
                    flow.write(self, CONTENTS, values)
                    store_named(flow, self, [pattern], values)
                continue
            for pair in source.elements(flow):
                self.put(flow, pair.item(flow, Key(number=0)), pair.item(flow, Key(number=1)))

    def elements(self, flow: Flow) -> Values:
        return flow.read(self, _KEYS)

    def item(self, flow: Flow, key: Key) -> Values:
        if all(type(value) is Text for value in key.values):
            return union([read_named(flow, self, pattern) for pattern in patterns(key.values)])
        return flow.read(self, CONTENTS)

    def store_item(self, flow: Flow, key: Key, values: Values) -> None:
        self.put(flow, key.values, values)

    def attribute(self, flow: Flow, name: str) -> Values:
        return bind_method(
            flow, self, f"builtins.dict.{name}", lambda *call: self._method(name, *call)
        )

    def _method(self, name: str, flow: Flow, _: Value, arguments: Arguments) -> Values:
        view = name.removeprefix("iter").removeprefix("view")
        if view in ("keys", "values", "items"):
            return self.view(flow, view)
        if name == "update":
            self.merge(flow, arguments.get(0))
            for keyword, values in arguments.keywords.items():
                self.put(flow, text(keyword), values)
            return NONE.alone
        if name == "setdefault":
            self.put(flow, arguments.get(0), arguments.get(1))
        if name in ("get", "pop", "setdefault"):
            absent = NONE.alone if name == "get" and len(arguments.positional) < 2 else NOTHING
            return self.item(flow, Key(arguments.get(0))) | arguments.get(1) | absent
        return self.alone if name == "copy" else UNKNOWN.alone

    def view(self, flow: Flow, name: str) -> Values:
        keys, values = self.elements(flow), flow.read(self, CONTENTS)
        if name == "items":
            return collection(flow, "iterator", fixed_tuple(flow, [keys, values], name), name)
        return collection(flow, "iterator", keys if name == "keys" else values, name)


def collection(flow: Flow, kind: str, contents: Values, tag: Hashable = None) -> Values:
    made = flow.once((flow.node, kind, tag), lambda: Collection(kind))
    made.add(flow, contents)
    return made.alone


def fixed_tuple(flow: Flow, slots: Sequence[Values], tag: Hashable = None) -> Values:
    # Equal tuples of numbers, such as shapes, are one value wherever they are made.
    is_numeric = all(values and values <= NUMBERS for values in slots)
    key = tuple(slots) if is_numeric else (flow.node, len(slots), tag)
    made = flow.once(key, lambda: Collection("tuple", len(slots)))
    for index, values in enumerate(slots):
        flow.write(made, index, values)
    made.add(flow, union(slots))
    return made.alone


def mapping(flow: Flow) -> Mapping:
    return flow.once((flow.node, "dict"), lambda: Mapping("dict"))


def store_named(flow: Flow, owner: Value, names: Sequence[str], values: Values) -> None:
    """Store under names that may be globs, as `setattr(self, 'bn%d' % i, ..)` does."""
    for name in names:
        flow.write(owner, name, values)
        flow.list_name(owner, name)


def read_named(flow: Flow, owner: Value, pattern: str) -> Values:
    is_glob = "*" in pattern
    found = NOTHING if is_glob else flow.read(owner, pattern)
    for name in flow.names(owner, globs_only=not is_glob):
        if fnmatchcase(name, pattern) or fnmatchcase(pattern, name):
            found |= flow.read(owner, name)
    return found


def named_entries(flow: Flow, owner: Value) -> dict[str, Values]:
    return {name: flow.read(owner, name) for name in flow.names(owner, globs_only=False)}
