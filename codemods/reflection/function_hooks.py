"""Report code that tells the functions of the graph apart, or counts them in a hook.

From Chainer 3 most functions are nodes of other classes, a backward pass runs functions of its own,
which hooks see too, and a hook gets None for the inputs that backward does not need.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.queries.objects import derives_from
from chainercompat.migration.queries.surroundings import is_compared, member_taken
from chainercompat.migration.queries.type_tests import (
    FUNCTION_HOOK,
    HOOK_METHODS,
    class_reads,
    compared_with,
    is_function_of_the_graph,
)
from chainercompat.migration.rules import Fallback, File, Manual, Results, Rule

rule = Rule(
    before="is_relu = type(y.creator).__name__ == 'ReLU'",
    after="is_relu = type(y.creator).__name__ == 'ReLU'",
    changed_in=[3],
)

_OTHER_NODES = "the graph now holds other classes of function: check that this still picks yours"


@rule.nodes(ast.ClassDef)
def check_hook(node: ast.ClassDef, file: File) -> Results:
    if not derives_from(node, file, *FUNCTION_HOOK):
        return
    methods = [
        it for it in node.body if isinstance(it, ast.FunctionDef) and it.name in HOOK_METHODS
    ]
    has_backward = file.project.has_attribute("backward", "update")
    if methods and has_backward and not any(_tests(method, file) for method in methods):
        yield Manual(
            methods[0],
            "a hook now also runs for the functions that backward applies, and gets None for "
            "inputs that were not kept: check what this one counts and reads",
        )


@rule.nodes(ast.Module)
def check_tests(module: ast.Module, file: File) -> Results:
    if file.attributes("creator") or file.references(*FUNCTION_HOOK):
        yield from (Fallback(Manual(test, _OTHER_NODES)) for test in _tests(module, file))


def _tests(block: ast.AST, file: File) -> list[ast.expr]:
    """Of a function's class, its name or its label. A test for the project's own still works."""
    asked: list[tuple[ast.expr, ast.expr]] = [
        (node, node.value) for node in file.attributes("label") if is_compared(node, file)
    ]
    for read, thing in class_reads(file):
        name = file.parent(read) if member_taken(read, file) == "__name__" else read
        others = compared_with(name, file)
        if member_taken(name, file) or not all(_is_own_class(it, file) for it in others):
            asked.append((read, thing))
    for call in file.calls("builtins.isinstance"):
        for thing, classes in zip(call.node.args, call.node.args[1:]):
            names = (file.name_of(it) or "" for it in getattr(classes, "elts", [classes]))
            if any(
                name.startswith(("chainer.function", "chainer.Function", "chainercompat"))
                for name in names
            ):
                asked.append((call.node, thing))
    return [
        test
        for test, thing in asked
        if file.contains(block, test) and is_function_of_the_graph(thing, file)
    ]


def _is_own_class(node: ast.expr, file: File) -> bool:
    return all(isinstance(value, Class) for value in file.values(node))
