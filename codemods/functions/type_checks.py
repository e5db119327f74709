"""Mend the type checks of the project's own Functions.

From Chainer 2, `check_type_forward` first runs on plain shapes and dtypes, which have no `eval`.
The switch `type_check_enable` moved into the configuration.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.queries.syntax import last_name, names_in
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

_MODULE = "chainer.utils.type_check"
_TYPE_ATTRIBUTES = frozenset({"shape", "ndim", "dtype", "size"})


@rule.attributes("eval")
def check_eval(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    if file.is_called(node) and not call.args and not call.keywords and _is_type(node.value, file):
        new = call_of(Ref(f"{_MODULE}.eval"), node.value)
        yield Fix(call, "a type expression may now be a plain value", Replace(call, new))


@rule.calls(f"{_MODULE}.Variable")
def check_variable(call: Call, file: File) -> Results:
    """Outside a function it is made before any check runs, and `make_variable` would not help."""
    if call.is_direct and file.scope(call.node).parent and not file.scope(call.node).is_class:
        new = Replace(call.node.func, Ref(f"{_MODULE}.make_variable"))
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
        elif _is_set_on_a_function(target, file):
            yield Manual(target, "this is ignored now: use `using_config('type_check', ..)`")


def _is_set_on_a_function(target: ast.expr, file: File) -> bool:
    """On any other class it is the project's own switch, and works as before."""
    if isinstance(target, ast.Attribute):
        owners = file.values(target.value)
    else:
        owners = frozenset(cls for cls in file.facts.classes if cls.scope is file.scope(target))
    objects = (owner.instance if isinstance(owner, Class) else owner for owner in owners)
    return any(each.is_a("chainer.Function") or not isinstance(each, Object) for each in objects)


def _is_type(node: ast.expr, file: File) -> bool:
    """Whether it is worked out from `in_types`, here or in a helper of the check."""
    scope = file.scope(node)
    while scope.parent and getattr(scope.node, "name", "") != "check_type_forward":
        scope = scope.parent
    if scope.parent and not names_in(node).isdisjoint(_derived_names(scope.node)):
        return True
    attributes = {each.attr for each in file.within(node, ast.Attribute)}
    uses_module = file.references(_MODULE, f"{_MODULE}.*")
    return bool(uses_module and attributes & _TYPE_ATTRIBUTES) and not any(
        value.is_a("chainer.Link") for value in file.values(node)
    )


def _derived_names(function: ast.FunctionDef) -> set[str]:
    found = {parameter.arg for parameter in function.args.args[-1:]}
    bindings = [
        (names_in(*node.targets), names_in(node.value))
        if isinstance(node, ast.Assign)
        else (names_in(node.target), names_in(node.iter))
        for node in ast.walk(function)
        if isinstance(node, (ast.Assign, ast.For, ast.comprehension))
    ]
    for _ in bindings:
        found = found.union(*(targets for targets, sources in bindings if sources & found))
    return found - {"self"}
