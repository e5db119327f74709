"""Keep `.wscale`, `.initialW`, `.use_cudnn` and `.deterministic` on links that are asked for them.

The built-in links no longer store these, so a link from which one is read becomes a subclass that
does. Subclasses that draw their own weights are the usual readers. A read from a link inside a
built-in one, such as `lstm.upward`, is reported.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.link_state import (
    REMOVED_ATTRIBUTES,
    is_attribute_read,
    reads_inner_link,
)
from chainercompat.migration.rules import Call, Edit, File, Manual, Results, Rule

from .._shared.link_classes import TRIMMED
from ._constructors import edit_or_swap

rule = Rule(
    before="""
        fc = L.Linear(3, 4)
        print(fc.wscale)
    """,
    after="""
        fc = v1.Linear(3, 4)
        print(fc.wscale)
    """,
)


def rewrite(call: Call) -> list[Edit] | None:
    return None if is_attribute_read(call, *REMOVED_ATTRIBUTES) else []


edit_or_swap(rule, TRIMMED, "the program reads an attribute that only v1's link had", rewrite)


@rule.attributes(*REMOVED_ATTRIBUTES)
def check_inner(node: ast.Attribute, file: File) -> Results:
    if reads_inner_link(node, file):
        yield Manual(
            node, f"the links inside a built-in one have no `{node.attr}`: keep the value yourself"
        )
