"""What the rules ask about links."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable

from chainercompat.migration.inference.definitions import Class, Super
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.links import LINK, descendants
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.syntax import argument, literal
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
    built = project.calls("chainer.links.*", "chainercompat.v1.*")
    return project.has_attribute("add_uninitialized_param") or any(map(is_lazy, built))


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


def sources_of(node: ast.expr, file: File) -> list[ast.expr]:
    """A call itself; for a name or an attribute, all that the file assigns to it."""
    if isinstance(node, ast.Call):
        return [node]
    return file.ask(_assigned).get(holder_name(node), [])


def _assigned(file: File) -> dict[str, list[ast.expr]]:
    values: dict[str, list[ast.expr]] = {}
    for statement in file.nodes(ast.Assign):
        for target in statement.targets:
            values.setdefault(holder_name(target), []).append(statement.value)
    return values


def holder_name(node: ast.expr) -> str:
    """`.model` for `self.model` and `loaded.model` alike; the source of anything else."""
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)
