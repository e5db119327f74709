"""Keep the order of a dict or a set, where it reaches the results.

Python 3 iterates in another order, and over a set of strings in a new one at each run. A vocabulary
that is rebuilt this way no longer fits the embeddings that were trained with it, and sorting by
count leaves ties in that order. Rows of an array, seeded shuffles and steps of training follow it
too. `py2.ordered` works out Python 2's order from the order in which the keys came; where that is
not known, the place is reported. A dict from a JSON file is put in that order as it is read.
"""

from __future__ import annotations

import ast
from collections import defaultdict

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.queries.definitions import Located
from chainercompat.migration.queries.hash_tables import (
    ORDERED,
    HashTables,
    is_set,
)
from chainercompat.migration.queries.loaded_json import (
    LOADS,
    keeps_its_keys,
    loaded_by,
    may_be_written_in_new_order,
)
from chainercompat.migration.queries.member_order import registers_in_order
from chainercompat.migration.queries.order import Dependence, dependence_on
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import start_of
from chainercompat.migration.queries.text import decodes_text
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

rule = Rule(
    before="vocabulary = {word: i for i, word in enumerate(set(words))}",
    after="vocabulary = {word: i for i, word in enumerate(py2.ordered(words, 'utf-8'))}",
    applies=Applies.PYTHON2,
)
rule.symptom("inputs", "a dict had another order on Python 2; `py2.ordered(d)` gives that order")

_CHANGE = "the order of a dict or set differs in Python 3"
_RISKS = {
    Dependence.INDICES: f"{_CHANGE}, and these indices follow it; "
    "load the mapping that the weights were trained with, or sort and train again",
    Dependence.NUMBERS: f"{_CHANGE}, and the results follow this one's; "
    "for the old numbers, save the keys as a list on Python 2 and walk that",
}


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    yield from file.project.ask(_results)[file]


def _results(project: Files) -> dict[File, list[Fix]]:
    tables, results = project.ask(HashTables), defaultdict(list)
    loads: set[Located] = set()
    for group in tables.python2_groups():
        dependence = {it: dependence_on(it.sequence, it.file) for it in group}
        for each in group:
            if registers_in_order(each.sequence, each.file):
                dependence[each] = max(dependence[each], Dependence.NUMBERS)
        if max(dependence.values()) < Dependence.TIES:
            continue
        kept = [it for it in group if dependence[it]]
        values = {value for it in kept for value in it.file.values(it.table)} - {NONE}
        unordered = [it for it in kept if not is_call_of(it.table, it.file, ORDERED)]
        is_one_kind = len(set(map(is_set, values))) == 1
        if not project.options.plain and is_one_kind and all(map(tables.can_replay, values)):
            # A dict remembers how it was filled, so is ordered at each use; a set as it is made.
            sets = {tables.makers[value] for value in values if is_set(value)}
            for table, file in sets or {Located(it.table, it.file) for it in unordered}:
                results[file].append(_in_order(table, file))
            continue
        readers = [_readers_that_can_order(it.table, it.file) for it in kept]
        if not project.options.plain and all(readers):
            loads.update(*readers)
            continue
        # One finding for a table in each file, where the most depends on it.
        risky = (it for it in unordered if dependence[it] in _RISKS)
        ranked = sorted(risky, key=lambda it: (-dependence[it], start_of(it.table)), reverse=True)
        for file, worst in {it.file: it for it in ranked}.items():
            results[file].append(Manual(worst.table, _RISKS[dependence[worst]]))
    for call in project.calls(*LOADS):
        if Located(call.node, call.file) in loads and not call.node.keywords:
            edit = call.set("object_hook", py2("ordered"))
            results[call.file].append(Fix(call.node, _CHANGE, edit))
    return results


def _readers_that_can_order(table: ast.expr, file: File) -> set[Located]:
    """The calls of `json` that read the table, if its old order follows from the file's alone."""
    loaded = loaded_by(table, file)
    for each in loaded:
        call, home = each.call
        hooks = {it.arg: home.name_of(it.value) for it in call.keywords}
        if hooks == {"object_pairs_hook": "collections.OrderedDict"}:
            continue
        is_plain = len(call.args) == 1 and hooks in ({}, {"object_hook": ORDERED})
        if not is_plain or not keeps_its_keys(each) or may_be_written_in_new_order(each):
            return set()
    return {each.call for each in loaded}


def _in_order(table: ast.expr, file: File) -> Fix:
    is_made = isinstance(table, ast.Call) and any(map(is_set, file.values(table)))
    items = table.args[0] if isinstance(table, ast.Call) and is_made else table
    encoding = [] if file.project.ask(decodes_text) else [Quoted("utf-8")]
    return Fix(table, _CHANGE, Replace(table, call_of(py2("ordered"), items, *encoding)))
