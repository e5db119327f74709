"""Turn `invoke_before_training` into an `initialize` that calls the extension.

Later trainers ignore the attribute and refuse the argument. They call an extension's `initialize`
and `on_error` instead, which v1 never did, so a method that has such a name is reported.
Where the flag is known only at run time, the `trainer` rule brings a trainer that obeys it.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.extensions import (
    FLAG,
    can_define_initialize,
    can_set_initialize,
    flagged_classes,
    flagged_extends,
    is_redundant,
    remaining_flags,
)
from chainercompat.migration.queries.functions import is_receiver
from chainercompat.migration.queries.objects import derives_from
from chainercompat.migration.queries.surroundings import loops_around
from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.rules import (
    Call,
    Code,
    Fallback,
    File,
    Fix,
    Insert,
    Line,
    Manual,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
    shim,
)

rule = Rule(
    before="""
        class Warmup(training.Extension):
            invoke_before_training = True
    """,
    after="""
        class Warmup(training.Extension):
            def initialize(self, trainer):
                self(trainer)
    """,
)
rule.symptom("printed", "`invoke_before_training` is ignored from 2.0")

_CHANGE = "an extension now runs before training through its `initialize`"
_TRAINERS = ("chainer.training.Trainer", f"{api.SHIM_PACKAGE}.Trainer")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for node in flagged_classes(file):
        if can_define_initialize(node, file):
            yield Fix(node, _CHANGE, ReplaceStatement(node, _method(node, file)))
    for call in flagged_extends(file):
        if can_set_initialize(call):
            setting = Code("{}.initialize = {}", call["extension"], call["extension"])
            statement = file.statement(call.node)
            yield Fix(call.node, _CHANGE, call.drop(FLAG), Insert(statement, setting, before=True))
        elif is_redundant(call):
            yield Fix(call.node, f"`{FLAG}` is gone", call.drop(FLAG))
    remaining = [node for node, home in file.project.ask(remaining_flags) if home is file]
    if remaining and (file.plain or not any(each.references(*_TRAINERS) for each in file.project)):
        for place in remaining:
            edits = [call.drop(FLAG) for call in flagged_extends(file) if call.node is place]
            yield Manual(place, f"{_CHANGE}: give it one if it should", *edits)


@rule.attributes(FLAG)
def check_read(node: ast.Attribute, file: File) -> Results:
    """A loop that stands in for the trainer asks stock extensions too."""
    is_kept = all(
        isinstance(each, Instance) and UNKNOWN not in file.facts.attribute(each.alone, FLAG)
        for each in file.values(node.value)
    )
    if isinstance(node.ctx, ast.Load) and not is_kept:
        yield Fallback(Manual(node, f"{_CHANGE}, and stock ones raise if asked for `{FLAG}`"))


@rule.calls("chainer.training.make_extension")
def check_decorator(call: Call, file: File) -> Results:
    if FLAG not in call and not call.may_hide(FLAG):
        return
    function = file.parent(call.node)
    if FLAG in call and is_constant(call[FLAG], False):
        yield Fix(call.node, f"`{FLAG}` is gone", call.drop(FLAG))
    elif FLAG in call and is_constant(call[FLAG], True) and _keeps_its_name(function, file):
        initializer = f"lambda trainer: {function.name}(trainer)"
        yield Fix(call.node, _CHANGE, call.drop(FLAG), call.set("initializer", initializer))
    elif file.plain and FLAG in call:
        yield Manual(call.node, f"{_CHANGE}: pass it as `initializer` too", call.drop(FLAG))
    else:
        yield Fix(call.node, _CHANGE, Replace(call.node.func, shim("make_extension")))


@rule.nodes(ast.ClassDef)
def check_new_hooks(cls: ast.ClassDef, file: File) -> Results:
    for node in cls.body:
        if isinstance(node, ast.FunctionDef) and node.name in ("initialize", "on_error"):
            last = getattr(node.body[-1], "value", None)
            calls_itself = isinstance(last, ast.Call) and is_receiver(last.func, file)
            if derives_from(cls, file, "chainer.training.Extension") and not calls_itself:
                yield Manual(node, f"the trainer now calls `{node.name}` itself: rename the method")


def _method(node: ast.Assign, file: File) -> list[Line]:
    """With a blank line on each side that has a neighbour."""
    block = file.module.block_of(node)
    above = any(each.end_lineno == node.lineno - 1 for each in block)
    below = any(each.lineno - 1 == node.end_lineno for each in block)
    method = [Line("def initialize(self, trainer):"), Line("self(trainer)", 1)]
    return [Line(None)] * above + method + [Line(None)] * below


def _keeps_its_name(node: ast.AST, file: File) -> bool:
    """Whether it is a function that its name will still mean when training starts."""
    if not isinstance(node, ast.FunctionDef) or node.name == "trainer":
        return False
    namesakes = [each for each in file.nodes(ast.FunctionDef) if each.name == node.name]
    is_sole = len(namesakes) == len(node.decorator_list) == 1
    return is_sole and not file.scope(node).is_class and not loops_around(node, file)
