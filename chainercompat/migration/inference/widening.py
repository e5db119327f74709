"""Joins sets of values, forgetting detail past a limit so that large projects take linear time."""

from __future__ import annotations

import operator

from chainercompat.migration.inference.kinds import STR
from chainercompat.migration.inference.values import UNKNOWN, Group, Value, Values

FEW = 20  # A set of this size is kept whole.
_MOST_OF_CHAINERS = 120

# Each marks a set that has dropped values, and makes the sets that it flows into drop them too.
_CROWD = Value("a crowd of containers, functions and plain objects")
_THRONG = Value("a crowd of Chainer's objects")
_CROWD.group = _THRONG.group = Group.KIND
_group = operator.attrgetter("group")
_MARKS = frozenset({STR, _CROWD})


def widen(old: Values, new: Values) -> Values:
    values = old | new if old else new
    if len(values) <= FEW and _MARKS.isdisjoint(values):
        return values
    groups = [*map(_group, values)]
    dropped: dict[int, set[Value]] = {}
    if _THRONG in values or groups.count(Group.CHAINER) > _MOST_OF_CHAINERS:
        dropped[Group.CHAINER] = {_THRONG, _CROWD, UNKNOWN}
    if dropped or _CROWD in values or groups.count(Group.OTHER) > FEW:
        dropped[Group.OTHER] = {_CROWD, UNKNOWN}
    if Group.TEXT in groups and (dropped or STR in values or groups.count(Group.TEXT) > FEW):
        dropped[Group.TEXT] = {STR}
    if not dropped:
        return values
    kept = frozenset([value for value in values if value.group not in dropped])
    return kept.union(*dropped.values())
