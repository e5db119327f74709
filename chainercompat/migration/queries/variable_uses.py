"""Whether code treats a value as a Variable, as an array or as a container."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Function
from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.queries.definitions import reads, uses
from chainercompat.migration.queries.functions import is_method_of, parameter_uses
from chainercompat.migration.queries.objects import owners_of
from chainercompat.migration.queries.places import occurrences
from chainercompat.migration.queries.surroundings import consumer, loop_over, member_taken
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.rules.files import File, Files

_TAKE_SEQUENCES = ("concat", "stack", "_sequence")
_LINKS_OF_ONE_VARIABLE = [
    name
    for name in api.release(1).subclasses("chainer.Link")
    if name.startswith("chainer.links.") and "NStep" not in name
]
_VARIABLE_ATTRIBUTES = frozenset({"data", "array", "grad", "shape", "ndim", "size", "dtype"})
_ARRAY_MEMBERS = {
    *("astype", "copy", "dot", "fill", "flat", "flatten", "get", "max", "mean", "min", "ravel"),
    *("set", "std", "sum", "tofile", "tolist"),
}
_TAKE_ARRAYS = {
    *("builtins.float", "chainer.cuda.to_cpu", "chainer.cuda.to_gpu", "chainer.Variable"),
    *("numpy.copyto", "numpy.dot", "numpy.linalg.norm", "numpy.save", "numpy.savetxt"),
}


def is_applied_to_variables(node: ast.expr, file: File) -> bool:
    """As in `map(len, xs)` and `sorted(xs, key=len)`."""
    if _may_be_called_elsewhere(node, file):
        return True
    call = next((each for each in file.ancestors(node) if isinstance(each, ast.Call)), None)
    if call is None:
        return False
    groups = [*call.args, *([call.func.value] if isinstance(call.func, ast.Attribute) else [])]
    return any(VARIABLES & file.facts.elements(file.values(group)) for group in groups)


def _may_be_called_elsewhere(function: ast.expr, file: File) -> bool:
    """With a Variable, through a table or a parameter that holds it."""
    return any(
        isinstance(given, ast.Starred) or not VARIABLES.isdisjoint(call.file.values(given))
        for call in file.project.calls(file.name_of(function) or "")
        if not call.is_certain
        for given in call.node.args
    )


def looks_like_a_variable(node: ast.expr, file: File) -> bool:
    """For what the analysis lost track of: is it used as a Variable, or given to a link?"""
    scope = file.scope(node)
    function = file.facts.function(scope)
    uses = [each for each in occurrences(node, file) if each is not node]
    if any(_is_used_as_variable(use, file) for use in uses):
        return True
    if function and _is_dispatched_on_variables(node, function, file):
        return True
    is_link_method = is_method_of(scope, file, "chainer.Link")
    is_offered = function and _may_be_offered_variables(function, file)
    is_parameter = function and isinstance(node, ast.Name) and node.id in function.named
    return bool((is_link_method or is_offered) and is_parameter) and not any(
        _is_used_as_container(use, file) for use in uses
    )


def _may_be_offered_variables(function: Function, file: File) -> bool:
    """By a library's users. The methods of a Function are Chainer's to call, with arrays."""
    is_on_arrays = is_method_of(function.scope, file, "chainer.Function", "chainer.FunctionNode")
    uses_chainer = bool(file.references("chainer", "chainer.*"))
    return function.is_offered and uses_chainer and not is_on_arrays


def _is_dispatched_on_variables(node: ast.expr, function: Function, file: File) -> bool:
    """The first parameter under `@generic.register(Variable)`."""
    decorators = getattr(function.scope.node, "decorator_list", ())
    classes = (it for each in decorators if method_name(each) == "register" for it in each.args)
    is_first = [getattr(node, "id", None)] == list(function.positional[:1])
    return is_first and any(
        api.stock_name(file.name_of(it) or "") == "chainer.Variable" for it in classes
    )


def _is_used_as_variable(use: ast.expr, file: File) -> bool:
    parent = file.parent(use)
    if isinstance(parent, ast.Attribute):
        return parent.attr in ("data", "array", "grad", "backward", "volatile", "creator")
    if isinstance(parent, ast.BinOp):
        return not VARIABLES.isdisjoint(file.values(parent)) or _is_used_as_variable(parent, file)
    if not isinstance(parent, ast.Call) or use not in parent.args:
        return False
    callee = file.name_of(parent.func) or ""
    if callee.endswith(("Variable", *_TAKE_SEQUENCES)):
        return False
    is_function = api.stock_name(callee).startswith("chainer.functions.")
    return is_function or file.is_a(parent.func, *_LINKS_OF_ONE_VARIABLE)


def _is_used_as_container(use: ast.expr, file: File) -> bool:
    parent = file.parent(use)
    if isinstance(parent, ast.Attribute):
        return parent.attr not in _VARIABLE_ATTRIBUTES
    is_iterated = getattr(parent, "iter", None) is use
    callee = file.name_of(parent.func) if isinstance(parent, ast.Call) else None
    is_consumed = (callee or "").endswith(
        (".zip", ".enumerate", ".Variable", "array", *_TAKE_SEQUENCES)
    )
    return is_iterated or is_consumed or isinstance(parent, ast.Subscript)


def names_variables(project: Files) -> bool:
    made = project.calls("chainer.Variable", "chainercompat.v1.Variable")
    named = owners_of(project, "name", context=ast.Store)
    return any("name" in call for call in made) or not VARIABLES.isdisjoint(named)


def needs_array(node: ast.expr, file: File, seen: set[ast.expr]) -> bool:
    if node in seen:
        return False
    seen.add(node)
    parent = file.parent(node)
    if isinstance(parent, ast.Attribute):
        return parent.attr in _ARRAY_MEMBERS
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return isinstance(parent.ctx, ast.Store) or needs_array(parent, file, seen)
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mod):
        text = getattr(parent.left, "value", "")
        return not isinstance(text, str) or ("%s" not in text and "%r" not in text)
    if consumer(node, file) in _TAKE_ARRAYS:
        return True
    return any(needs_array(use, home, seen) for use, home in _onward(node, file))


def _onward(node: ast.expr, file: File) -> Iterator[tuple[ast.expr, File]]:
    """Where the value, or each of its rows, is read next. A test of its type ends the trail."""
    loop, call = loop_over(node, file), file.parent(node)
    nearby = reads(loop.target, file) if loop else uses(node, file)
    trails: list[tuple[Sequence[ast.expr], File]] = [(nearby, file)]
    if isinstance(call, ast.Call) and node in call.args:
        for target in file.facts.targets(call):
            if found := parameter_uses(target, call.args.index(node), file.project):
                trails.append(found)
    for trail, home in trails:
        if all(_is_plain_read(use, home) for use in trail):
            yield from ((use, home) for use in trail)


def _is_plain_read(node: ast.expr, file: File) -> bool:
    is_tested = consumer(node, file) in ("builtins.isinstance", "builtins.hasattr", "builtins.type")
    is_variable = member_taken(node, file) in ("data", "array", "grad")
    return not (is_tested or is_variable or isinstance(getattr(node, "ctx", None), ast.Store))
