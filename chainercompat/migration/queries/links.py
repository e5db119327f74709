"""What the rules ask about links."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Iterator

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Class, Super
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.links import LINK, descendants
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.definitions import Located, origins
from chainercompat.migration.queries.functions import is_receiver, looked_up_calls
from chainercompat.migration.queries.objects import holders, holds_a, made_by
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import (
    all_arguments,
    argument,
    has_spread,
    literal,
    method_name,
)
from chainercompat.migration.rules.files import Call, File, Files

_INPUT_SIZES = ("in_size", "in_channels", "size")


def link_method_call(method: ast.Attribute, file: File) -> ast.Call | None:
    """The call of a link's method, unless it goes through `super()` or a class."""
    values = file.values(method.value)
    is_bound = not any(isinstance(value, (Super, Class)) for value in values)
    is_link = is_bound and file.may_be_a(method.value, LINK)
    return file.parent(method) if is_link and file.is_called(method) else None


def family(values: Values, project: Files) -> Values:
    """These links and all that they are known to hold. UNKNOWN stands for any link at all."""
    links = [value for value in values if isinstance(value, Object) and value.is_a(LINK)]
    known = union([*map(project.ask(_descendants), links)])
    return known - UNKNOWN.alone | values & UNKNOWN.alone


def _descendants(project: Files) -> Callable[[Object], Values]:
    return functools.cache(functools.partial(descendants, project.facts.flow))


def is_lazy(call: Call) -> bool:
    """Whether a built-in link may be built without its input size."""
    signature = call.signature
    first = signature.positional[0] if signature and signature.positional else ""
    if first not in _INPUT_SIZES:
        return False
    return NONE in call.values(first) if first in call else not call.is_opaque


def has_lazy_links(project: Files) -> bool:
    return bool(project.ask(lazy_links))


def literal_name(call: ast.Call) -> str | None:
    """The name that `add_param` or the like is given, if it is a constant."""
    return literal(argument(call, 0, "name"))


def lazy_names(project: Files) -> set[str | None]:
    """The names that the project's own links declare lazy. None stands for a computed one."""
    return {
        literal(given)
        for file in project
        for node in file.attributes("add_uninitialized_param")
        for given in getattr(file.parent(node), "args", ())
    }


def lazy_links(project: Files) -> Values:
    """The links that have a parameter without a shape at first. UNKNOWN stands for any link."""
    built = project.calls("chainer.links.*", "chainercompat.v*")
    found = union([made_by(call) for call in built if is_lazy(call)])
    for call, file in (*project.ask(looked_up_calls), *_partial_constructions(project)):
        first = int(is_call_of(call, file, "functools.partial"))
        sizes = call.args[first : first + 1] + [
            it.value for it in call.keywords if it.arg in _INPUT_SIZES
        ]
        if any(NONE in file.values(size) for size in sizes) or has_spread(call):
            found |= UNKNOWN.alone
    for file, method in project.attributes("add_uninitialized_param"):
        is_shim = file.is_called(method) and file.is_imported(method)
        found |= file.values(file.parent(method).args[0] if is_shim else method.value)
    return found


def _partial_constructions(project: Files) -> Iterator[tuple[ast.Call, File]]:
    """Each `partial` of a link's class, and each call of it."""
    for call in project.calls("functools.partial"):
        classes = union(map(call.file.values, call.node.args[:1]))
        if any(LINK in api.lineage(api.stock_name(each.label)) for each in classes):
            yield call.node, call.file
            made = holders(call.file.values(call.node), project)
            yield from ((file.parent(node), file) for node, file in made if file.is_called(node))


def constructions(link: ast.expr, file: File) -> set[Located]:
    """The calls that build the link, if each makes one that shares nothing; else none."""
    found: set[Located] = set()
    pending, seen = [*origins(link, file)], set()
    while pending:
        node, home = source = pending.pop()
        if method_name(node) in ("to_gpu", "to_cpu") and not home.name_of(node.func):
            pending += [] if source in seen else origins(node.func.value, home)
            seen.add(source)
        elif _builds_alone(node, home):
            found.add(source)
        else:
            return set()
    return found


def _builds_alone(node: ast.AST, file: File) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = file.name_of(node.func) or ""
    is_class = name.startswith("chainer") or all(type(v) is Class for v in file.values(node.func))
    held = (each for each in all_arguments(node) if holds_a(each, file, LINK))
    return name == "copy.deepcopy" or (is_class and all(_builds_alone(it, file) for it in held))


def lazy_names_of_class(node: ast.Attribute, file: File) -> set[object]:
    """The names that the class declares lazy, for a question about `self`."""
    function = file.facts.function(file.scope(node))
    if not (function and function.owner and is_receiver(node.value, file)):
        return set()
    declarations = file.attributes("add_uninitialized_param")
    inside = [each for each in declarations if file.contains(function.owner.scope.node, each)]
    return {literal_name(file.parent(each)) for each in inside if file.is_called(each)}


def tests_array_too(presence: Call) -> bool:
    """As `hasattr(link, 'W') and link.W.data is not None` does."""
    file, name = presence.file, literal(presence.node.args[1])
    test = file.parent(presence.node)
    return isinstance(test, ast.BoolOp) and any(
        isinstance(each.ops[0], ast.IsNot)
        and any(
            part.attr == name and part is not each.left for part in file.within(each, ast.Attribute)
        )
        for each in file.within(test, ast.Compare)
    )
