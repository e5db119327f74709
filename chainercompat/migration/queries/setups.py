"""Where optimizers are set up, and on which links."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from dataclasses import dataclass

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.models.training import OPTIMIZER
from chainercompat.migration.inference.values import UNKNOWN, Values
from chainercompat.migration.queries.links import family, holder_name, sources_of
from chainercompat.migration.queries.syntax import all_arguments
from chainercompat.migration.rules.files import File, Files


@dataclass(frozen=True)
class Setup:
    """`optimizer.setup(link)`, or a call of a function that does that to its argument."""

    file: File
    call: ast.Call
    holder: ast.expr | None  # What keeps the optimizer, if it has a name.
    link: ast.expr
    optimizers: Values

    @functools.cached_property
    def links(self) -> Values:
        return family(self.file.values(self.link), self.file.project)


def optimizers_in(node: ast.expr, file: File) -> Values:
    return frozenset(each for each in file.values(node) if each is UNKNOWN or each.is_a(OPTIMIZER))


def setups(project: Files) -> list[Setup]:
    found = []
    for file in project:
        for method in filter(file.is_called, file.attributes("setup")):
            call, optimizers = file.parent(method), optimizers_in(method.value, file)
            given = all_arguments(call)
            if len(given) == 1 and optimizers and _is_setup(method.value, given[0], file):
                found.append(Setup(file, call, method.value, given[0], optimizers))
    return found


def _is_setup(receiver: ast.expr, link: ast.expr, file: File) -> bool:
    """Many things have a `setup`, so an unknown one needs a link or a telling name."""
    is_guess = file.values(receiver) | file.values(link) == UNKNOWN.alone
    return file.may_be_a(link, LINK) and (not is_guess or sounds_like_optimizer(receiver))


def sounds_like_optimizer(node: ast.expr) -> bool:
    return "opt" in ast.unparse(node).lower()


def is_new(link: ast.expr, file: File) -> bool:
    """Whether the expression, or all that is assigned to it, is a link that shares nothing."""
    if not isinstance(link, ast.Call):
        unmoved = map(_before_moving, sources_of(link, file))
        sources = [each for each in unmoved if holder_name(each) != holder_name(link)]
        return bool(sources) and all(type(s) is ast.Call and is_new(s, file) for s in sources)
    name = file.name_of(link.func) or ""
    if name == "copy.deepcopy":
        return True
    is_class = name.startswith("chainer") or all(type(v) is Class for v in file.values(link.func))
    given = all_arguments(link)
    held = [each for each in given if any(value.is_a(LINK) for value in file.values(each))]
    return is_class and all(isinstance(each, ast.Call) and is_new(each, file) for each in held)


def _before_moving(link: ast.expr) -> ast.expr:
    """`model` for `model.to_gpu()`."""
    method = getattr(link, "func", None)
    is_move = isinstance(method, ast.Attribute) and method.attr in ("to_gpu", "to_cpu")
    return method.value if method and is_move else link


def importers(project: Files) -> dict[str, set[File]]:
    """The files whose imports mention each module name."""
    found = defaultdict(set)
    for file in project:
        paths = [node.name for node in file.nodes(ast.alias)]
        paths += [node.module or "" for node in file.nodes(ast.ImportFrom)]
        for name in ".".join(paths).split("."):
            found[name].add(file)
    return found
