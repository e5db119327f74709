"""The backward passes, and what the program does with the gradient arrays that they leave."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.kinds import PARAMETER, patterns
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.definitions import (
    latest_assignment,
    origins,
    taken_out_of,
    uses,
)
from chainercompat.migration.queries.functions import function_name_at
from chainercompat.migration.queries.places import occurrences, same
from chainercompat.migration.queries.surroundings import (
    consumer,
    is_edited_in_place,
    is_rebound,
    loops_around,
    member_taken,
)
from chainercompat.migration.queries.syntax import method_name, precedes
from chainercompat.migration.rules.files import File, Files

_CONTAINERS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)
_STORING = (".append", ".extend", ".insert", ".setdefault", ".update")
_COLLECTING = ("builtins.dict", "builtins.list", "builtins.tuple", "collections.OrderedDict")
_VIEWS = ("T", "reshape", "transpose", "ravel", "squeeze", "swapaxes", "view")


def backward_calls(file: File) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Each `y.backward()` of a Variable, with its `y`."""
    for node in file.attributes("backward"):
        call = file.parent(node)
        if file.is_called(node) and len(call.args) < 2 and file.may_be_variable(node.value):
            yield call, node.value


def clears_gradients(project: Files) -> bool:
    """If so, a stock hook may meet a gradient that is shared or read-only."""
    return project.has_attribute("cleargrads", "cleargrad", "use_cleargrads")


def zeroes_gradients(project: Files) -> bool:
    return project.has_attribute("zerograds", "zerograd", "zero_grads")


def refers_to_gradient_arrays(project: Files) -> bool:
    """Whether a `.grad` is assigned, or put in a container, anywhere."""
    return any(
        isinstance(file.parent(node), (ast.Assign, *_CONTAINERS))
        for file, node in project.attributes("grad")
    )


def needs_root_gradient(call: ast.Call, root: ast.expr, file: File) -> bool:
    grads = [node for node in file.attributes("grad") if same(node.value, root, file)]
    made = latest_assignment(root, file) if grads else None
    grads = [node for node in grads if latest_assignment(node.value, file) is made]
    seeds = [node for node in grads if is_rebound(node, file)]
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


def holds_gradient_array(call: ast.Call, file: File) -> bool:
    if file.project.ask(keeps_gradient_arrays):
        return True
    for statement, target in file.ask(_saved_gradients):
        if file.scope(statement) is file.scope(call) and precedes(statement, call):
            later = (node for node in occurrences(target, file) if precedes(call, node))
            reads = [node for node in later if isinstance(node.ctx, ast.Load)]
            if any(latest_assignment(node, file) is statement for node in reads):
                return True
    return False


def writes_to_broadcast_gradient(call: ast.Call, file: File) -> bool:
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


def keeps_gradient_arrays(project: Files) -> bool:
    """Whether one outlives the call that took it, and a later backward would add into it."""
    is_stored_at_first = any(
        isinstance(target, ast.Attribute) and function_name_at(statement, file) == "__init__"
        for file in project
        for statement, target in file.ask(_saved_gradients)
    )
    is_reused = zeroes_gradients(project) or not clears_gradients(project)
    return is_stored_at_first or (
        is_reused
        and any(
            _outlives_its_call(node, file, set())
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            else _is_bound_to_buffer(node, file)
            for node, file in _parameter_gradients(project)
        )
    )


def _parameter_gradients(project: Files) -> Iterator[tuple[ast.expr, File]]:
    """Each `p.grad` and `getattr(p, 'grad')` whose `p` may be a parameter."""
    found: list[tuple[ast.expr, ast.expr, File]] = [
        (node, node.value, file) for file, node in project.attributes("grad")
    ]
    for call in project.calls("builtins.getattr"):
        for owner, name in zip(call.node.args, call.node.args[1:2]):
            if "grad" in patterns(call.file.values(name)):
                found.append((call.node, owner, call.file))
    for node, owner, file in found:
        if not file.values(owner).isdisjoint({PARAMETER, UNKNOWN}):
            yield node, file


def _is_bound_to_buffer(gradient: ast.expr, file: File) -> bool:
    """As in `p.grad = flat[start:end].reshape(shape)`, where backward filled `flat`."""
    statement = file.parent(gradient)
    if not isinstance(statement, ast.Assign):
        return False
    return any(_is_part_of_array(origin) for origin, _ in origins(statement.value, file))


def _is_part_of_array(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and method_name(node) in _VIEWS:
        return _is_part_of_array(getattr(node.func, "value", node.func))
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)


def _outlives_its_call(array: ast.expr, file: File, seen: set[ast.AST]) -> bool:
    """Whether this very array, or a view or a container of it, is returned or stored."""
    parent = file.parent(array)
    if array in seen:
        return False
    seen.add(array)
    if isinstance(parent, (ast.Return, ast.Yield, ast.Lambda)) or consumer(array, file) in _STORING:
        return True
    if isinstance(parent, ast.Assign):
        return any(_holds_on_to(place, file) for place in parent.targets) or any(
            _outlives_its_call(use, file, seen) for use in uses(array, file)
        )
    is_view = member_taken(array, file) in _VIEWS or (
        file.is_called(array) and getattr(array, "attr", None) in _VIEWS
    )
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is array
    is_view |= is_indexed and (
        isinstance(array, _CONTAINERS) or bool(file.within(parent, ast.Slice))
    )
    is_collected = consumer(array, file) in _COLLECTING
    is_passed_on = is_view or is_collected or isinstance(parent, (*_CONTAINERS, ast.GeneratorExp))
    return is_passed_on and _outlives_its_call(parent, file, seen)


def _holds_on_to(place: ast.expr, file: File) -> bool:
    """An assignment to a part of an array copies the values."""
    if not isinstance(place, ast.Subscript):
        return isinstance(place, ast.Attribute) and place.attr != "grad"
    is_array = file.is_a(place.value, "numpy.ndarray") or file.within(place, ast.Slice)
    return not is_array and getattr(place.value, "attr", None) not in ("data", "array", "grad")


def is_between_use_and_backward(node: ast.Attribute, file: File) -> bool:
    scope = file.scope(node)
    backwards = [each for each in file.attributes("backward") if file.scope(each) is scope]
    start = max((each.lineno for each in backwards if precedes(each, node)), default=0)
    uses = (each for each in occurrences(node.value, file) if start < each.lineno < node.lineno)
    return any(precedes(node, each) for each in backwards) and any(
        isinstance(file.parent(use), (ast.Call, ast.BinOp)) for use in uses
    )


def writes_into(parameter: ast.arg, function: ast.FunctionDef, file: File) -> bool:
    """Whether the function edits one of the arrays that it is given there, or a view of one."""
    return any(
        (is_edited_in_place(array, file) or getattr(file.parent(array), "arg", None) == "out")
        and parameter in taken_out_of(array, file, _VIEWS)
        for array in (*file.within(function, ast.Name), *file.within(function, ast.Subscript))
    )
