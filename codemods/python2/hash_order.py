"""Keep the order of a dict or a set, where it reaches the results.

Python 3 iterates in another order, and over a set of strings in a new one at each run. A vocabulary
that is rebuilt this way no longer fits the embeddings that were trained with it, and sorting by
count leaves ties in that order. Rows of an array, seeded shuffles and steps of training follow it
too. `py2.ordered` works out Python 2's order from the order in which the keys came; where that is
not known, the place is reported.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.values import Value
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import start_of
from chainercompat.migration.rules import (
    Applies,
    File,
    Files,
    Fix,
    Manual,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import py2
from ._order_uses import Stake, stake_in
from ._tables import ORDERED, Place, Tables, Walk, is_set, is_table

rule = Rule(
    before="vocabulary = {word: i for i, word in enumerate(set(words))}",
    after="vocabulary = {word: i for i, word in enumerate(py2.ordered(words, 'utf-8'))}",
    applies=Applies.PYTHON2,
)
rule.symptom("inputs", "a dict had another order on Python 2; `py2.ordered(d)` gives that order")

_CHANGE = "the order of a dict or set differs in Python 3"
_RISKS = {
    Stake.INDICES: f"{_CHANGE}, and these indices follow it; "
    "load the mapping that the weights were trained with, or sort and train again",
    Stake.NUMBERS: f"{_CHANGE}, and the results follow this one's; "
    "for the old numbers, save the keys as a list on Python 2 and walk that",
}
_DECODING = re.compile(r"\.decode\(.*['\"]|codecs\.|io\.open|unicode|json\.load|encoding=")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    yield from file.project.ask(_results)[file]


def _results(project: Files) -> dict[File, list[Fix]]:
    tables, results = project.ask(Tables), defaultdict(list)
    for walks in _groups(tables):
        stakes = {walk: stake_in(walk.sequence, walk.file) for walk in walks}
        if max(stakes.values()) < Stake.TIES:
            continue
        kept = [walk for walk in walks if stakes[walk]]
        values = {value for walk in kept for value in walk.file.values(walk.table)} - {NONE}
        is_one_kind = len(set(map(is_set, values))) == 1
        if not project.options.plain and is_one_kind and all(map(tables.can_replay, values)):
            for place in _places_to_order(kept, tables):
                results[place.file].append(_in_order(*place))
            continue
        # One finding for a table in each file, at the walk with the most at stake.
        risky = (it for it in kept if stakes[it] in _RISKS and not _is_ordered(it.table, it.file))
        ranked = sorted(risky, key=lambda it: (-stakes[it], start_of(it.table)), reverse=True)
        for file, walk in {walk.file: walk for walk in ranked}.items():
            results[file].append(Manual(walk.table, _RISKS[stakes[walk]]))
    return results


def _groups(tables: Tables) -> Iterator[list[Walk]]:
    """The walks that may be of one table. Its keys and values must go on matching each other."""
    seen: set[Walk] = set()
    expanded: set[Value] = set()
    for first in tables.walks:
        group, pending = [], [first]
        while pending:
            if (walk := pending.pop()) in seen:
                continue
            seen.add(walk)
            known = [value for value in walk.file.values(walk.table) if is_table(value)]
            if not walk.file.is_python2 or (known and all(map(tables.has_own_order, known))):
                continue
            group.append(walk)
            pending += [
                other for it in known if it not in expanded for other in tables.walks_of[it]
            ]
            expanded.update(known)
        if group:
            yield group


def _places_to_order(walks: list[Walk], tables: Tables) -> set[Place]:
    """A dict remembers how it was filled, so is ordered at each walk; a set only as it is made."""
    sets = [it for walk in walks for it in walk.file.values(walk.table) if is_set(it)]
    if sets:
        return {tables.makers[value] for value in sets}
    return {Place(it.table, it.file) for it in walks if not _is_ordered(it.table, it.file)}


def _is_ordered(node: ast.expr, file: File) -> bool:
    return is_call_of(node, file, ORDERED)


def _in_order(table: ast.expr, file: File) -> Fix:
    is_made = isinstance(table, ast.Call) and any(map(is_set, file.values(table)))
    items = table.args[0] if isinstance(table, ast.Call) and is_made else table
    encoding = [] if file.project.ask(_decodes_text) else [Quoted("utf-8")]
    return Fix(table, _CHANGE, Replace(table, call_of(py2("ordered"), items, *encoding)))


def _decodes_text(project: Files) -> bool:
    return any(_DECODING.search(file.text) for file in project)
