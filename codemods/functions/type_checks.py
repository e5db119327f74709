"""Mend the type checks of the project's own Functions.

From Chainer 2, `check_type_forward` first runs on plain shapes and dtypes, which have no `eval`.
The switch `type_check_enable` moved into the configuration.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.function_objects import (
    TYPE_CHECK,
    is_set_on_a_function,
    is_type_expression,
)
from chainercompat.migration.queries.syntax import last_name
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="""
        def check_type_forward(self, in_types):
            n = in_types.size().eval()
    """,
    after="""
        def check_type_forward(self, in_types):
            n = type_check.eval(in_types.size())
    """,
)


@rule.attributes("eval")
def check_eval(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    if (
        file.is_called(node)
        and not call.args
        and not call.keywords
        and is_type_expression(node.value, file)
    ):
        new = call_of(Ref(f"{TYPE_CHECK}.eval"), node.value)
        yield Fix(call, "a type expression may now be a plain value", Replace(call, new))


@rule.calls(f"{TYPE_CHECK}.Variable")
def check_variable(call: Call, file: File) -> Results:
    """Outside a function it is made before any check runs, and `make_variable` would not help."""
    if call.is_direct and file.scope(call.node).parent and not file.scope(call.node).is_class:
        new = Replace(call.node.func, Ref(f"{TYPE_CHECK}.make_variable"))
        yield Fix(call.node, "a type expression may now be a plain value", new)
    elif call.is_direct:
        yield Manual(call.node, "make this inside `check_type_forward`, with `make_variable`")


@rule.nodes(ast.Assign)
def check_switch(node: ast.Assign, file: File) -> Results:
    for target in node.targets:
        if last_name(target) != "type_check_enable":
            continue
        if isinstance(target, ast.Attribute) and file.name_of(target.value) == "chainer.Function":
            new = Replace(target, Code("{}.type_check", Ref("chainer.global_config")))
            yield Fix(target, "the switch moved into the configuration", new)
        elif is_set_on_a_function(target, file):
            yield Manual(target, "this is ignored now: use `using_config('type_check', ..)`")
