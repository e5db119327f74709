"""What an object is an instance of, and what the whole project does with it."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from fnmatch import fnmatchcase

from chainercompat.migration import api
from chainercompat.migration.inference.containers import Collection, Mapping
from chainercompat.migration.inference.definitions import Class, Instance, Super
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import patterns
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import UNKNOWN, Key, Value, Values, union
from chainercompat.migration.queries.definitions import Located
from chainercompat.migration.queries.places import attribute_writes, occurrences
from chainercompat.migration.queries.surroundings import call_taking, is_rebound, loop_over
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.rules.files import Call, File, Files

_ARRAYS = ("data", "array", "grad")
# What optimizers, updaters, evaluators and trainers keep, beside their constructors' arguments.
_STATE = frozenset(
    {"t", "target", "epoch", "epoch_detail", "iteration", "is_new_epoch", "previous_epoch_detail"}
    | {"observation", "reporter", "elapsed_time", "name", "default_name", "priority", "trigger"}
)
# Expressions and statements that only hand a value on, to a place where we meet it again.
_CARRIERS = (ast.Assign, ast.Return, ast.IfExp, ast.BoolOp, ast.Compare, ast.If, ast.arguments)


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


def instance_of(value: Value) -> Value:
    """For a class of the project, or its `super()`, its instance; anything else as it is."""
    if isinstance(value, Super):
        return value.cls.instance
    return value.instance if isinstance(value, Class) else value


def holds_a(node: ast.AST, file: File, *classes: str) -> bool:
    """Whether one of the things that the node is known to be is such an instance."""
    return any(value.is_a(*classes) for value in file.values(node))


def derives_from(cls: ast.ClassDef, file: File, *classes: str) -> bool:
    return any(instance_of(value).is_a(*classes) for value in file.values(cls))


def holders(values: Values, project: Files) -> list[Located]:
    """Every expression of the project that may be one of these values."""
    return [Located(node, file) for file in project for node in file.holding_any(values)]


def owners_of(project: Files, *names: str, context: type = ast.expr_context) -> Values:
    """The objects on which the project reads (`ast.Load`) or writes one of these attributes."""
    found = project.attributes(*names)
    return union(file.values(node.value) for file, node in found if isinstance(node.ctx, context))


def set_by_name(project: Files, *names: str) -> Iterator[Located]:
    """The objects given to `setattr` with a name that may be one of these."""
    for call in project.calls("builtins.setattr"):
        for owner, name in zip(call.node.args, call.node.args[1:2]):
            globs = set(patterns(call.file.values(name)))
            # Of an unknown object under an unknown name, it says nothing.
            if UNKNOWN in call.file.values(owner):
                globs.discard("*")
            if any(fnmatchcase(each, glob) for each in names for glob in globs):
                yield Located(owner, call.file)


def rebound_owners(project: Files, *names: str) -> Values:
    """The objects on which one of these attributes is bound anew, by `=` or by `setattr`."""
    found = project.attributes(*names)
    owners = [Located(node.value, file) for file, node in found if is_rebound(node, file)]
    return union(file.values(node) for node, file in (*owners, *set_by_name(project, *names)))


def possible_owners(project: Files, *names: str) -> Values:
    """The owners of these attributes, and all that is given to `setattr`."""
    calls = project.calls("builtins.setattr")
    set_by_name = (call.file.values(node) for call in calls for node in call.node.args[:1])
    return union([owners_of(project, *names), *set_by_name])


def with_contents(values: Values, project: Files) -> Values:
    """These values, and all that those which are containers hold, at any depth."""
    found, pending = set(values), list(values)
    while pending:
        if isinstance(value := pending.pop(), (Collection, Mapping)):
            fresh = value.item(project.facts.flow, Key(UNKNOWN.alone)) - found
            found |= fresh
            pending += fresh
    return frozenset(found)


def instances_in(node: ast.expr, file: File, cls: str) -> Values:
    """What the node may be of this class. UNKNOWN stays, unless its other uses rule that out."""
    values = file.values(node)
    found = frozenset(value for value in values if value.is_a(cls))
    if UNKNOWN not in values or (isinstance(node, ast.Attribute) and node.attr in _ARRAYS):
        return found
    fits = all(_fits(use, file, cls) for use in occurrences(node, file))
    return found | UNKNOWN.alone if fits else found


def _fits(use: ast.expr, file: File, cls: str) -> bool:
    """Whether an optimizer, an updater, an evaluator or a trainer would stand this use."""
    parent = file.parent(use)
    if not isinstance(parent, ast.Attribute):
        is_indexed = isinstance(parent, ast.Subscript) and parent.value is use
        return not (is_indexed or loop_over(use, file))
    is_own = attribute_writes(parent.attr, file) or any(
        defines(each.instance, parent.attr)
        for each in file.facts.classes
        if each.instance.is_a(cls)
    )
    return bool(is_own) or _has_member(cls, parent.attr)


@functools.cache
def _has_member(cls: str, name: str) -> bool:
    """The tables list methods, and constructors' parameters, which become attributes."""
    v1 = api.release(1)
    kin = [*v1.lineage(cls), *v1.subclasses(cls)]
    constructors = filter(None, map(v1.signature, kin))
    return (
        name.startswith("_")
        or name in _STATE
        or any(v1.signature(f"{each}.{name}") for each in kin)
        or any(name in each.keywords for each in constructors)
    )


def is_only_given_to(node: ast.Call, file: File, classes: frozenset[str]) -> bool:
    """Whether the object that `node` makes is used, and only by these classes' constructors."""
    made = file.values(node)
    if not all(isinstance(value, Object) for value in made):
        return False
    found = {name for use in holders(made, file.project) for name in _consumers(*use)}
    return bool(found) and found <= classes


def _consumers(node: ast.AST, file: File) -> Iterator[str | None]:
    """The library's functions that the node is passed to. None stands for any other use."""
    parent = file.parent(node)
    if call := call_taking(node, file):
        for target in file.facts.targets(call):
            if not isinstance(target, Scope):
                yield target and api.stock_name(target)
            elif target.node.args.vararg or target.node.args.kwarg:
                yield None
    elif not isinstance(parent, _CARRIERS) or ast.Subscript in map(
        type, getattr(parent, "targets", ())
    ):
        yield None
