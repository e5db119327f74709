"""Let `StatefulZoneoutLSTM.train` still select the mode.

Later Chainer refuses the constructor's `train`, and ignores an assignment to the attribute.
"""

from __future__ import annotations

from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.objects import possible_owners
from chainercompat.migration.rules import Call, Edit, Files, Rule

from .._shared.link_classes import links
from ._constructors import edit_or_swap

rule = Rule(
    before="""
        lstm = L.StatefulZoneoutLSTM(3, 4)
        lstm.train = False
    """,
    after="""
        lstm = v1.StatefulZoneoutLSTM(3, 4)
        lstm.train = False
    """,
)

_NAMES = links("StatefulZoneoutLSTM")


def rewrite(call: Call) -> list[Edit] | None:
    has_flag = "train" in call or call.may_hide("train")
    return None if has_flag or call.file.project.ask(_may_use_the_attribute) else []


def _may_use_the_attribute(project: Files) -> bool:
    return any(it is UNKNOWN or it.is_a(*_NAMES) for it in possible_owners(project, "train"))


edit_or_swap(rule, _NAMES, "the link no longer has a `train` of its own", rewrite)
