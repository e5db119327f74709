"""What the project does with Function objects, Chainer's and its own."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.definitions import ingredients, reaching_definitions
from chainercompat.migration.queries.objects import holders, holds_a, instance_of, owners_of
from chainercompat.migration.queries.surroundings import loops_around, member_taken
from chainercompat.migration.queries.syntax import end_of, method_name
from chainercompat.migration.rules.files import File, Files


def function_objects(project: Files) -> Values:
    return project.held(lambda value: value.is_a("chainer.Function"))


TYPE_CHECK = "chainer.utils.type_check"
_TYPE_ATTRIBUTES = frozenset({"shape", "ndim", "dtype", "size"})


def is_inspected(made: ast.Call, file: File) -> bool:
    """Whether the program may do more with the object than call it."""
    inspected = file.project.ask(_inspected)
    return UNKNOWN in inspected or not inspected.isdisjoint(file.values(made))


def _inspected(project: Files) -> Values:
    held = holders(project.ask(function_objects), project)
    found = [file.values(node) for node, file in held if member_taken(node, file)]
    tests = project.calls("builtins.isinstance", "builtins.type", "builtins.hasattr")
    found += [call.file.values(node) for call in tests for node in call.node.args[:1]]
    return union(found) - UNKNOWN.alone | owners_of(project, "indexes")


def is_type_expression(node: ast.expr, file: File) -> bool:
    """Whether it is worked out from `in_types`, here or in a helper of the check."""
    scope = file.scope(node)
    while scope.parent and getattr(scope.node, "name", "") != "check_type_forward":
        scope = scope.parent
    for in_types in scope.node.args.args[-1:] if scope.parent else ():
        names = (each for each in ingredients(node, file) if isinstance(each.node, ast.Name))
        if any((in_types, file) in reaching_definitions(*name) for name in names):
            return True
    attributes = {each.attr for each in file.within(node, ast.Attribute)}
    uses_module = file.references(TYPE_CHECK, f"{TYPE_CHECK}.*")
    return bool(uses_module and attributes & _TYPE_ATTRIBUTES) and not holds_a(
        node, file, "chainer.Link"
    )


def is_set_on_a_function(target: ast.expr, file: File) -> bool:
    """On any other class it is the project's own switch, and works as before."""
    if isinstance(target, ast.Attribute):
        owners = file.values(target.value)
    else:
        owners = frozenset(cls for cls in file.facts.classes if cls.scope is file.scope(target))
    objects = map(instance_of, owners)
    return any(each.is_a("chainer.Function") or not isinstance(each, Object) for each in objects)


def repeated_applications(file: File) -> Iterator[ast.Call]:
    """The calls of a Function object that has been applied since the last `backward`."""
    held = file.holding_any(file.project.ask(function_objects))
    for scope in dict.fromkeys(file.scope(node) for node in held if file.is_called(node)):
        applied: dict[object, ast.Call] = {}
        for call in sorted(scope.calls, key=end_of):
            holder = call.func
            if method_name(call) == "backward":
                applied.clear()
            elif isinstance(holder, (ast.Name, ast.Attribute)) and file.is_a(
                holder, "chainer.Function"
            ):
                writes = [it for it, _ in reaching_definitions(holder, file) if it is not holder]
                key = ast.unparse(holder), frozenset(writes)
                is_again = key in applied and not _are_alternatives(applied[key], call, file)
                if is_again or _repeats(call, writes, file):
                    yield call
                applied[key] = call


def _repeats(call: ast.Call, writes: list[ast.AST], file: File) -> bool:
    """Whether a loop applies one object again, and `backward` comes only after the loop."""
    backwards = file.attributes("backward")
    for loop in loops_around(call, file)[:1]:
        if not any(file.contains(loop, node) for node in (*writes, *backwards)):
            return any(file.contains(file.scope(call).node, node) for node in backwards)
    return False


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
