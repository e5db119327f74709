"""Keep a comparison of classes true where migration gives an object another class.

A weight was a `Variable` and is now a `Parameter`, so `type(w) is Variable` is false. Also, one
link may become a `v1.Linear` while another stays an `L.Linear`. Code that copies weights between
links of the same class would then skip them. `v1.type_of` gives the class that the object had
before the migration.
"""

from __future__ import annotations

import ast

from chainercompat.migration.api import shim_names
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.definitions import uses
from chainercompat.migration.queries.optimizer_state import reasons_to_own_state
from chainercompat.migration.queries.surroundings import is_call_of, member_taken
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.queries.type_tests import (
    class_reads,
    compared_with,
    meets_another_objects_class,
)
from chainercompat.migration.rules import (
    Code,
    File,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

from .._shared.link_classes import has_shim_links

rule = Rule(
    before="is_weight = type(L.Linear(3, 4).W) is Variable",
    after="is_weight = isinstance(L.Linear(3, 4).W, Variable)",
    changed_in=range(2, 8),
)

_VARIABLES = ("chainer.Variable", "chainercompat.v1.Variable")
_OTHER_CLASS = "migration gives some of these objects another class"
_EQUAL, _UNEQUAL = (ast.Is, ast.Eq), (ast.IsNot, ast.NotEq)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for read, thing in class_reads(file):
        faithful = Replace(read, call_of(file.shim("type_of"), thing))
        if file.crosses(2) and _may_be_parameter(thing, file) and _expects_variable(read, file):
            message = "a weight is now a `Parameter`, a subclass of `Variable`"
            yield Fix(read, message, _as_isinstance(read, thing, file) or faithful)
        elif meets_another_objects_class(read, file) and _may_have_changed_class(thing, file):
            yield Fix(read, _OTHER_CLASS, faithful)


@rule.attributes("__module__")
def check_module(node: ast.Attribute, file: File) -> Results:
    """An object answers for its class."""
    thing = node.value
    is_class = thing in dict(class_reads(file)) or is_call_of(thing, file, *shim_names("type_of"))
    if isinstance(node.ctx, ast.Load) and not is_class and _may_have_changed_class(thing, file):
        yield Fix(node, _OTHER_CLASS, Replace(thing, call_of(file.shim("type_of"), thing)))


def _may_be_parameter(thing: ast.expr, file: File) -> bool:
    return not file.values(thing).isdisjoint({PARAMETER, UNKNOWN})


def _expects_variable(read: ast.expr, file: File) -> bool:
    names = (file.parent(use) for use in uses(read, file) if member_taken(use, file) == "__name__")
    return any(
        file.name_of(other) in _VARIABLES or literal(other) == "Variable"
        for use in (*uses(read, file), *names)
        for other in compared_with(use, file)
    )


def _as_isinstance(read: ast.expr, thing: ast.expr, file: File) -> Replace | None:
    test = file.parent(read)
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], (*_EQUAL, *_UNEQUAL)):
        return None
    others = compared_with(read, file)
    has_subclass = any(cls.instance.is_a("chainer.Variable") for cls in file.facts.classes)
    if len(others) > 1 or has_subclass:
        return None
    code = call_of(Ref("builtins.isinstance"), thing, others[0])
    return Replace(test, Code("not {}", code) if isinstance(test.ops[0], _UNEQUAL) else code)


def _may_have_changed_class(thing: ast.expr, file: File) -> bool:
    values = file.values(thing)
    if PARAMETER in values:
        return file.crosses(2)
    if any(value.is_a("chainer.Optimizer") for value in values):
        return file.crosses(2) and bool(file.project.ask(reasons_to_own_state)) and not file.plain
    is_own = all(isinstance(value, Instance) for value in values)
    may_be_built_in = file.may_be_a(thing, "chainer.Link") and not is_own
    return may_be_built_in and not file.plain and file.project.ask(has_shim_links)
