"""Values that are known by their type alone: numbers, strings, arrays and Variables."""

from __future__ import annotations

import functools
import re

from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    UNKNOWN_OWNER,
    Flow,
    Inert,
    Key,
    MethodModel,
    Value,
    Values,
    WideningGroup,
    bind_method,
)


class Kind(Inert):
    """Its attributes and methods are tables, filled in below."""

    group = WideningGroup.KIND

    def __init__(self, label: str, *classes: str) -> None:
        super().__init__(label)
        self.classes = classes
        self._classes = frozenset(classes)
        self.members: dict[str, Values] = {}
        self.methods: dict[str, MethodModel] = {}
        self.contents = NOTHING
        self.other_members = NOTHING

    def attribute(self, flow: Flow, name: str) -> Values:
        if name in self.methods:
            return bind_method(flow, self, f"{self.classes[-1]}.{name}", self.methods[name])
        return self.members.get(name) or self.other_members | flow.read(UNKNOWN_OWNER, name)

    def store(self, flow: Flow, name: str, values: Values) -> None:
        if self in VARIABLES and name not in self.members:
            flow.write(UNKNOWN_OWNER, name, values)

    def elements(self, flow: Flow) -> Values:
        return self.contents

    def item(self, flow: Flow, key: Key) -> Values:
        return self.alone if key.is_slice and self not in VARIABLES else self.contents

    def is_a(self, *classes: str) -> bool:
        return not self._classes.isdisjoint(classes)


NONE = Kind("None")
BOOL = Kind("bool", "builtins.int", "builtins.bool")
INT = Kind("int", "builtins.int")
FLOAT = Kind("float", "builtins.float")
STR = Kind("str", "builtins.str")
BYTES = Kind("bytes", "builtins.bytes")
SHAPE = Kind("shape", "builtins.tuple")  # A tuple of integers.
STRINGS = Kind("strings", "builtins.list")  # What `str.split` gives.

# NumPy's scalars count as arrays.
ARRAY = Kind("array", "numpy.ndarray")
INT_ARRAY = Kind("integer array", "numpy.ndarray")
FLOAT_ARRAY = Kind("float array", "numpy.ndarray")
ARRAYS = frozenset({ARRAY, INT_ARRAY, FLOAT_ARRAY})

VARIABLE = Kind("Variable", "chainer.Variable")
VECTOR = Kind("Variable of one axis", "chainer.Variable")
MATRIX = Kind("Variable of two axes", "chainer.Variable")
PARAMETER = Kind("parameter", "chainer.Variable")
# What an Updater or Evaluator hands to the model: a Variable in v1, a raw array later.
INPUT = Kind("input", "chainer.Variable")
VARIABLES = frozenset({VARIABLE, VECTOR, MATRIX, PARAMETER, INPUT})
OF_KNOWN_RANK = (VECTOR, MATRIX)

NUMBERS = frozenset({BOOL, INT, FLOAT})
INTEGRAL = frozenset({BOOL, INT, INT_ARRAY})


def _named(value: Value, names: str) -> dict[str, Values]:
    return dict.fromkeys(names.split(), value.alone)


def _giving(value: Value, names: str) -> dict[str, MethodModel]:
    return dict.fromkeys(names.split(), lambda *_: value.alone)


_DIMENSIONS = _named(SHAPE, "shape") | _named(INT, "ndim size") | _named(FOREIGN, "dtype")

SHAPE.contents = INT.alone
STRINGS.contents = STR.alone
BYTES.contents = FOREIGN.alone
STR.contents = STR.alone
STR.methods = (
    _giving(STR, "format join strip lstrip rstrip lower upper replace zfill decode")
    | _giving(STRINGS, "split rsplit splitlines")
    | _giving(INT, "find rfind index count")
    | _giving(BYTES, "encode")
)
BYTES.methods = _giving(STR, "decode") | _giving(BYTES, "strip lstrip rstrip join replace")
for _kind in (BOOL, INT, FLOAT, STR, BYTES, SHAPE, STRINGS, *ARRAYS):
    _kind.other_members = FOREIGN.alone
for _kind in ARRAYS:
    _kind.contents = _kind.alone
    _kind.members = _DIMENSIONS | _named(_kind, "T")
for _kind in VARIABLES:
    _kind.contents = VARIABLE.alone
    _kind.other_members = UNKNOWN.alone
    _kind.members = (
        _DIMENSIONS
        | _named(ARRAY, "data array")
        | _named(FLOAT_ARRAY, "grad")
        | _named(VARIABLE, "T grad_var")
        | _named(FOREIGN, "volatile name label rank")
    )
    _kind.methods = _giving(VARIABLE, "reshape transpose") | _giving(
        NONE, "backward unchain_backward zerograd cleargrad addgrad copydata to_cpu to_gpu"
    )


class Text(Kind):
    """A string that may name an attribute. `pattern` is the string, or a glob such as `bn*`."""

    group = WideningGroup.TEXT
    # There are thousands, so they share these.
    classes, _classes, members, methods = STR.classes, STR._classes, STR.members, STR.methods
    contents, other_members = STR.alone, FOREIGN.alone

    def __init__(self, pattern: str) -> None:
        Value.__init__(self, repr(pattern))
        self.pattern = pattern

    def item(self, flow: Flow, key: Key) -> Values:
        return STR.alone


_NAME_LIKE = re.compile(r"[\w*./-]{1,40}")


@functools.cache
def text(pattern: str) -> Values:
    return (Text(pattern) if _NAME_LIKE.fullmatch(pattern) else STR).alone


def patterns(values: Values) -> list[str]:
    """The globs that these strings match."""
    return [value.pattern if isinstance(value, Text) else "*" for value in values]
