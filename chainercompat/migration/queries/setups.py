"""Where optimizers are set up, and on which links."""

from __future__ import annotations

import ast
import functools
from dataclasses import dataclass

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.models.training import OPTIMIZER
from chainercompat.migration.inference.values import UNKNOWN, Values
from chainercompat.migration.queries.links import family
from chainercompat.migration.queries.objects import holds_a, instances_in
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
    for file, method in project.attributes("setup"):
        call, holder = file.parent(method), method.value
        given = all_arguments(call) if file.is_called(method) else []
        if len(given) == 1 and file.may_be_a(given[0], LINK):
            # Many things have a `setup`, but one that is given a link is an optimizer.
            is_link = holds_a(given[0], file, LINK)
            optimizers = (
                optimizers_in(holder, file) if is_link else instances_in(holder, file, OPTIMIZER)
            )
            found += [Setup(file, call, holder, given[0], optimizers)] if optimizers else []
    return found
