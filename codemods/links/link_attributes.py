"""Keep `.wscale`, `.initialW`, `.use_cudnn` and `.deterministic` on links that are asked for them.

The built-in links no longer store these, so a link from which one is read becomes a subclass that
does. Subclasses that draw their own weights are the usual readers.
"""

from __future__ import annotations

from chainercompat.migration.queries.link_state import REMOVED_ATTRIBUTES, is_attribute_read
from chainercompat.migration.rules import Call, Edit, Rule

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
