"""Which FunctionSets do something that a Chain cannot."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN, Values
from chainercompat.migration.queries.members import assignments, is_in_init_scope
from chainercompat.migration.queries.objects import holds_a, possible_owners
from chainercompat.migration.rules.files import File, Files

FUNCTION_SET = "chainer.FunctionSet"
OWN_MEMBERS = ("parameters", "gradients", "copy_parameters_from")


def link_assignments(file: File) -> list[ast.Attribute]:
    """Each `functions.name = link`, which registers the link."""
    return [
        target
        for target, value in file.ask(assignments)
        if file.may_be_a(target.value, FUNCTION_SET)
        and _may_register(file.values(target.value), file.values(value))
        and not is_in_init_scope(target, file)
    ]


def _may_register(owners: Values, values: Values) -> bool:
    is_link = any(value.is_a(LINK) for value in values)
    return is_link or (UNKNOWN in values and any(owner.is_a(FUNCTION_SET) for owner in owners))


def becomes_chain(project: Files) -> bool:
    """Whether the project's FunctionSets can all be plain Chains."""
    calls = project.calls(FUNCTION_SET)
    return project.options.plain or not (
        project.calls("chainercompat.v1.FunctionSet")
        or any(map(link_assignments, project))
        or any(
            it is UNKNOWN or it.is_a(FUNCTION_SET) for it in possible_owners(project, *OWN_MEMBERS)
        )
        or any(
            holds_a(it.value, c.file, "chainer.Function") for c in calls for it in c.node.keywords
        )
    )
