"""What an object is an instance of, and what the whole project does with it."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Class, Instance
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.values import UNKNOWN, Value, Values
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.rules.files import Call, File, Files


def may_share(first: Values, second: Values) -> bool:
    return bool(first and second) and (UNKNOWN in first | second or not first.isdisjoint(second))


def stock_class(value: Value) -> str:
    """The library class of an object, or the one that its class derives from."""
    return value.base.stock_name if isinstance(value, Object) and value.base else ""


def is_alias_of_base(node: ast.expr, file: File) -> bool:
    """Whether it is the `WeightDecay` of `Base = WeightDecay`, and that class has a subclass."""
    inherits = (stock_class(cls.instance) == file.name_of(node) for cls in file.facts.classes)
    return isinstance(file.parent(node), ast.Assign) and any(inherits)


def made_by(call: Call) -> Values:
    """The objects that a constructor's call, or a `super().__init__(..)`, builds."""
    file = call.file
    if method_name(call.node) != "__init__":
        return file.values(call.node)
    owner = file.scope(call.node).parent
    return frozenset(
        cls.instance
        for cls in file.facts.classes
        if any(isinstance(each, Class) and each.scope is owner for each in cls.ancestors)
    )


def defines(value: Value, name: str) -> bool:
    """Whether the class of this object, or one of the project's above it, has such a member."""
    ancestors = value.cls.ancestors if isinstance(value, Instance) else ()
    return any(isinstance(each, Class) and each.scope.binds(name) for each in ancestors)


def function_objects(project: Files) -> Values:
    return project.held(lambda value: value.is_a("chainer.Function"))
