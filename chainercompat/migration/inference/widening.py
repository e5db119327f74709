"""Joins sets of values, forgetting detail past a limit so that large projects take linear time."""

from __future__ import annotations

import operator

from chainercompat.migration.inference.kinds import STR
from chainercompat.migration.inference.values import UNKNOWN, Value, Values, WideningGroup

WIDENING_LIMIT = 20  # A set of this size is kept whole.
_CHAINER_WIDENING_LIMIT = 120

# Each marks a set that has dropped a group, and makes the sets that it flows into drop it too.
_OTHERS_WIDENED = Value("too many containers, functions and plain objects")
_CHAINER_WIDENED = Value("too many of Chainer's objects")
_OTHERS_WIDENED.group = _CHAINER_WIDENED.group = WideningGroup.KIND
_group = operator.attrgetter("group")
_MARKS = frozenset({STR, _OTHERS_WIDENED})


def widen(old: Values, new: Values) -> Values:
    values = old | new if old else new
    if len(values) <= WIDENING_LIMIT and _MARKS.isdisjoint(values):
        return values
    groups = [*map(_group, values)]
    dropped: dict[int, set[Value]] = {}
    if _CHAINER_WIDENED in values or groups.count(WideningGroup.CHAINER) > _CHAINER_WIDENING_LIMIT:
        dropped[WideningGroup.CHAINER] = {_CHAINER_WIDENED, _OTHERS_WIDENED, UNKNOWN}
    if dropped or _OTHERS_WIDENED in values or groups.count(WideningGroup.OTHER) > WIDENING_LIMIT:
        dropped[WideningGroup.OTHER] = {_OTHERS_WIDENED, UNKNOWN}
    if WideningGroup.TEXT in groups and (
        dropped or STR in values or groups.count(WideningGroup.TEXT) > WIDENING_LIMIT
    ):
        dropped[WideningGroup.TEXT] = {STR}
    if not dropped:
        return values
    kept = frozenset([value for value in values if value.group not in dropped])
    return kept.union(*dropped.values())
