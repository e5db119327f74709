"""Give a link v1's constructor where a removed argument may reach it unseen.

`wscale`, `bias`, `use_cudnn` and `deterministic` cannot be edited out of `*args`, `**kwargs` or a
`functools.partial`.
"""

from __future__ import annotations

from chainercompat.migration.queries.arguments import removed_parameters
from chainercompat.migration.rules import Call, Edit, Rule

from .._shared.link_classes import TRIMMED
from ._constructors import edit_or_swap

rule = Rule(
    before="""
        options = {'wscale': 2}
        fc = L.Linear(3, 4, **options)
    """,
    after="""
        options = {'wscale': 2}
        fc = v1.Linear(3, 4, **options)
    """,
)


def rewrite(call: Call) -> list[Edit] | None:
    removed = removed_parameters(call.name)
    is_beyond_edits = not call.is_certain and not removed.isdisjoint(call.arguments)
    return None if is_beyond_edits or any(map(call.may_hide, removed)) else []


edit_or_swap(rule, TRIMMED, "the link may be given an argument that only v1 took", rewrite)
