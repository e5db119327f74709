"""Report a Function object that is applied more than once in a graph.

Before Chainer 1.5 each call worked on a copy. On 1.24 only the last call got a gradient, and from
5 `backward` raises.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.objects import function_objects
from chainercompat.migration.queries.places import spelled_alike
from chainercompat.migration.queries.surroundings import loops_around
from chainercompat.migration.queries.syntax import end_of, method_name
from chainercompat.migration.rules import File, Manual, Results, Rule

_EXAMPLE = """
    class Twice(chainer.Function):
        def forward(self, inputs):
            return 2 * inputs[0],

    twice = Twice()
    y = twice(twice(x))
"""
rule = Rule(before=_EXAMPLE, after=_EXAMPLE)

_MESSAGE = (
    "this Function object is applied again before `backward`, which now raises, and in 1.24 gave "
    "only its last call a gradient; make a new object for each call"
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    held = file.holding_any(file.project.ask(function_objects))
    for scope in dict.fromkeys(file.scope(node) for node in held if file.is_called(node)):
        applied: dict[str, ast.Call] = {}
        for call in sorted(scope.calls, key=end_of):
            if method_name(call) == "backward":
                applied.clear()
            elif _is_held_function(call.func, file):
                name = ast.unparse(call.func)
                is_again = name in applied and not _are_alternatives(applied[name], call, file)
                is_same_object = is_again and _assignments(call.func, scope.node, file) < 2
                if is_same_object or _repeats(call, file):
                    yield Manual(call, _MESSAGE)
                applied[name] = call


def _are_alternatives(first: ast.Call, second: ast.Call, file: File) -> bool:
    """Whether the first ends the function, or they stand in the two arms of an `if`."""
    statement = file.statement(first)
    if isinstance(statement, ast.Return):
        return statement is not file.statement(second)
    above_first, above_second = set(file.ancestors(first)), set(file.ancestors(second))
    return any(
        above_first.intersection(branch.body) and above_second.intersection(branch.orelse)
        for branch in above_first
        if isinstance(branch, ast.If)
    )


def _is_held_function(node: ast.expr, file: File) -> bool:
    return isinstance(node, (ast.Name, ast.Attribute)) and file.is_a(node, "chainer.Function")


def _repeats(call: ast.Call, file: File) -> bool:
    """Whether a loop applies one object again, and `backward` comes only after the loop."""
    for loop in loops_around(call, file)[:1]:
        if not _assignments(call.func, loop, file) and not _calls_backward(loop, file):
            return _calls_backward(file.scope(call).node, file)
    return False


def _calls_backward(block: ast.AST, file: File) -> bool:
    return any(file.contains(block, node) for node in file.attributes("backward"))


def _assignments(name: ast.expr, block: ast.AST, file: File) -> int:
    return sum(isinstance(node.ctx, ast.Store) for node in spelled_alike(name, block, file))
