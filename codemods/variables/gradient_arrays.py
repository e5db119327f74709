"""Keep the gradient arrays that `backward` used to leave.

Later Chainer clears the gradient of the root, binds a new array to `.grad` where v1 added into the
old one, and leaves a read-only gradient behind `F.sum`. Only code that depends on one of these
calls `v1.backward`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import latest_assignment
from chainercompat.migration.queries.functions import function_name_at
from chainercompat.migration.queries.gradients import backward_calls
from chainercompat.migration.queries.places import occurrences, same
from chainercompat.migration.queries.surroundings import is_edited_in_place, loops_around
from chainercompat.migration.queries.syntax import all_arguments, precedes
from chainercompat.migration.rules import File, Files, Fix, Replace, Results, Rule, call_of, shim

rule = Rule(
    before="""
        y.backward()
        print(y.grad)
    """,
    after="""
        v1.backward(y)
        print(y.grad)
    """,
)


_CONTAINERS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for call, root in backward_calls(file):
        if file.target > 2 and _needs_root_gradient(call, root, file):
            message = "the root's `.grad` is now None after backward"
        elif file.target > 2 and _holds_gradient_array(call, file):
            message = "backward now binds a new `.grad` array, so a saved reference stays as it was"
        elif _writes_to_broadcast_gradient(call, file):
            message = "a gradient that comes straight from `F.sum` is now read-only"
        else:
            continue
        retain = all_arguments(call)
        keywords = {"retain_grad": retain[0]} if retain else {}
        yield Fix(call, message, Replace(call, call_of(shim("backward"), root, **keywords)))


def _needs_root_gradient(call: ast.Call, root: ast.expr, file: File) -> bool:
    grads = [node for node in file.attributes("grad") if same(node.value, root, file)]
    made = latest_assignment(root, file) if grads else None
    grads = [node for node in grads if latest_assignment(node.value, file) is made]
    seeds = [node for node in grads if _is_rebound(node, file)]
    if any(node not in seeds and precedes(call, node) for node in grads):
        return True
    if not any(precedes(seed, call) for seed in seeds):
        return False
    # A second backward from the same root starts from the seed that the first one used.
    again = [
        each for each, y in backward_calls(file) if precedes(call, each) and same(y, root, file)
    ]
    is_reseeded = any(precedes(call, seed) for seed in seeds)
    is_looped = all(set(loops_around(call, file)) - set(loops_around(seed, file)) for seed in seeds)
    return is_looped or (bool(again) and not is_reseeded)


def _is_rebound(node: ast.Attribute, file: File) -> bool:
    return isinstance(node.ctx, ast.Store) and not isinstance(file.parent(node), ast.AugAssign)


def _holds_gradient_array(call: ast.Call, file: File) -> bool:
    if file.project.ask(_keeps_gradient_arrays):
        return True
    for statement, target in file.ask(_saved_gradients):
        if file.scope(statement) is file.scope(call) and precedes(statement, call):
            later = (node for node in occurrences(target, file) if precedes(call, node))
            reads = [node for node in later if isinstance(node.ctx, ast.Load)]
            if any(latest_assignment(node, file) is statement for node in reads):
                return True
    return False


def _saved_gradients(file: File) -> list[tuple[ast.Assign, ast.Name | ast.Attribute]]:
    """`g = p.grad`, `self.gs = [p.grad for ..]`, and `p.grad = g` for an array that lives on."""
    found = []
    for node in file.attributes("grad"):
        statement = file.statement(node)
        if not isinstance(statement, ast.Assign) or not file.may_be_variable(node.value):
            continue
        holders = [each for each in file.ancestors(node) if isinstance(each, ast.expr)]
        other = statement.value if isinstance(node.ctx, ast.Store) else statement.targets[0]
        is_held = all(isinstance(holder, _CONTAINERS) for holder in holders)
        if is_held and isinstance(other, (ast.Name, ast.Attribute)):
            found.append((statement, other))
    return found


def _keeps_gradient_arrays(project: Files) -> bool:
    """A constructor stores them for other methods to read."""
    return any(
        isinstance(target, ast.Attribute) and function_name_at(statement, file) == "__init__"
        for file in project
        for statement, target in file.ask(_saved_gradients)
    )


def _writes_to_broadcast_gradient(call: ast.Call, file: File) -> bool:
    """An input Variable starts without a gradient, so it keeps the one that it is handed."""
    scope = file.scope(call)
    if not any(file.scope(each.node) is scope for each in file.calls("chainer.functions.sum")):
        return False
    writes = [node for node in file.attributes("grad") if is_edited_in_place(node, file)]
    writes += file.attributes("zerograd")
    return any(
        file.scope(node) is scope
        and (precedes(call, node) or set(loops_around(call, file)) & set(loops_around(node, file)))
        for node in writes
    )
