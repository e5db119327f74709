"""Which FunctionSets do something that a Chain cannot."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.members import assignments, is_in_init_scope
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
    return project.options.plain or not any(map(_needs_function_set, project))


def _needs_function_set(file: File) -> bool:
    members = [each.value for each in file.attributes(*OWN_MEMBERS)]
    set_by_name = [call.node.args[0] for call in file.calls("builtins.setattr") if call.node.args]
    given = [each.value for call in file.calls(FUNCTION_SET) for each in call.node.keywords]
    return (
        bool(link_assignments(file) or file.calls("chainercompat.v1.FunctionSet"))
        or any(file.may_be_a(owner, FUNCTION_SET) for owner in (*members, *set_by_name))
        or any(value.is_a("chainer.Function") for value in union(map(file.values, given)))
    )
