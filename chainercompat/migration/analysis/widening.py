"""Joins sets of values, forgetting detail past a limit so that large projects take linear time."""

from __future__ import annotations

from chainercompat.migration.analysis.kinds import STR, Kind, Text
from chainercompat.migration.analysis.values import FOREIGN, UNKNOWN, Value, Values

FEW = 20  # A set of this size is kept whole.
_MOST_OF_CHAINERS = 120
_OF_CHAINER = ("chainer.Link", "chainer.Optimizer", "chainer.Function", "chainer.Initializer")

# Each marks a set that has dropped values, and makes the sets that it flows into drop them too.
_CROWD = Value("a crowd of containers, functions and plain objects")
_THRONG = Value("a crowd of Chainer's objects")
_VAGUE = frozenset({UNKNOWN, FOREIGN, _CROWD, _THRONG})
_MARKS = frozenset({STR, _CROWD})


def widen(old: Values, new: Values) -> Values:
    values = old | new
    if len(values) <= FEW and _MARKS.isdisjoint(values):
        return values
    texts, chainers, others = [], [], []
    for value in values:
        if type(value) is Text:
            texts.append(value)
        elif type(value) is not Kind and value not in _VAGUE:
            (chainers if value.is_a(*_OF_CHAINER) else others).append(value)
    if len(chainers) > _MOST_OF_CHAINERS or _THRONG in values:
        values = values.difference(chainers) | {_THRONG, _CROWD, UNKNOWN}
    if len(others) > FEW or _CROWD in values:
        values = values.difference(others) | {_CROWD, UNKNOWN}
    if texts and (len(texts) > FEW or not _MARKS.isdisjoint(values)):
        values = values.difference(texts) | STR.alone
    return values
