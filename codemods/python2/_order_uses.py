"""Follows the order of a sequence through the project, to see what depends on it."""

from __future__ import annotations

import ast
import enum
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Union

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.values import Value, Values
from chainercompat.migration.queries.functions import callers
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    is_searched,
    loop_over,
    member_taken,
    method_call,
    taker,
)
from chainercompat.migration.queries.syntax import argument, leaves_ties, method_name, short_name
from chainercompat.migration.queries.variables import mentions, uses
from chainercompat.migration.rules import File, Files

from .._shared.seeds import seeds_anything
from ._numbering import is_numbered, uses_position
from ._tables import HUFFMAN, MAKING_DICTS, MAKING_SETS, ORDERED, Place, Tables, is_table
from ._turns import DRAWING, Turns


class Stake(enum.IntEnum):
    NONE = 0
    LAYOUT = 1  # The order is kept somewhere, so it has to match other walks of the same table.
    TIES = 2  # It breaks ties, or is the order of a model's outputs.
    NUMBERS = 3
    INDICES = 4


# What a use of a sequence comes to: a verdict, or another expression that has the same order.
_Step = Union[Stake, Place]

_REDUCTIONS = {"all", "any", "len", "max", "mean", "median", "min", "prod", "std", "sum", "var"}
_REDUCTIONS |= {"unique", "sort", "count", "isinstance"}
_CONVERTING = (
    *(f"builtins.{name}" for name in ("enumerate", "filter", "iter", "list", "reversed", "tuple")),
    *("builtins.map", "itertools.", "six.iter", "future.utils.iter", "six.moves.", "tqdm."),
    ORDERED,
)
_ARRAY_MAKERS = ("numpy.", "cupy.", "chainer.", "chainercompat.v1.")
_VIEW = re.compile(r"\.\w*(keys|values|items)\(\)")
_PICKING = ("shuffle", "permutation", "choice", "sample")


def stake_in(sequence: ast.expr, file: File) -> Stake:
    """The most that depends on the order of this sequence."""
    stake, seen, known = Stake.NONE, set(), file.project.ask(_known_steps)
    pending = [(place, False) for place in _aliases(sequence, file)]
    while pending and stake < Stake.INDICES:
        if (state := pending.pop()) in seen:
            continue
        seen.add(state)
        place, is_ranked = state
        if _is_ranking(place.node, place.file):
            stake, is_ranked = max(stake, Stake.TIES), True
        if state not in known:
            known[state] = set(_steps(*place, is_ranked))
        for step in known[state]:
            if isinstance(step, Stake):
                stake = max(stake, step)
            else:
                pending.append((step, is_ranked))
    return stake


def _known_steps(project: Files) -> dict[tuple[Place, bool], set[_Step]]:
    """Filled by `stake_in`, as the walks of a project share most of their way."""
    return {}


def _steps(node: ast.expr, file: File, is_ranked: bool) -> Iterator[_Step]:
    parent = file.parent(node)
    if is_numbered(node, file):
        yield Stake.INDICES
    elif uses_position(node, file) and not is_ranked:
        yield Stake.NUMBERS
    elif loop := loop_over(node, file):
        yield from _through_loop(loop, file)
    elif call := call_taking(node, file):
        yield from _through_call(call, file)
    elif isinstance(parent, ast.Starred) and taker(parent, file).endswith("zip"):
        yield Stake.LAYOUT
        yield from _holders(file.facts.elements(file.values(file.parent(parent))), file.project)
    elif isinstance(parent, ast.BinOp):
        yield from _aliases(parent, file) if isinstance(parent.op, ast.Add) else ()
    elif isinstance(parent, ast.Subscript) and parent.value is node:
        is_whole = isinstance(parent.slice, ast.Slice) and not (
            parent.slice.lower or parent.slice.upper
        )
        # The top of a ranking is mostly just shown.
        yield Stake.LAYOUT if is_whole or is_ranked else Stake.NUMBERS
        yield from _aliases(parent, file) if isinstance(parent.slice, ast.Slice) else ()
    elif method_call(node, file, "next", "pop", "popitem") or _is_unpacked(node, file):
        yield Stake.NUMBERS
    elif not (is_searched(node, file) or member_taken(node, file) or _is_named(node, file)):
        yield Stake.LAYOUT


def _through_loop(loop: ast.For | ast.comprehension | ast.Call, file: File) -> Iterator[_Step]:
    turns = Turns(loop, file)
    if turns.trains or (turns.draws and file.project.ask(seeds_anything)):
        yield Stake.NUMBERS
    elif turns.runs_link:
        yield Stake.TIES
    elif turns.writes:
        yield Stake.LAYOUT
    if isinstance(loop, ast.comprehension):
        yield from _taking_order(file.parent(loop), file)
    for place in turns.filled():
        yield from _taking_order(*place)
    if turns.yields:
        for call, home in file.project.ask(callers)[file.scope(loop)]:
            yield from _aliases(call, home)


def _through_call(call: ast.Call, file: File) -> Iterator[_Step]:
    name = callee(call, file)
    last = short_name(name)
    if name in (*MAKING_DICTS, *MAKING_SETS, "collections.OrderedDict"):
        yield from _taking_order(call, file)
    elif name in (".extend", ".update") and isinstance(call.func, ast.Attribute):
        yield from _taking_order(call.func.value, file)
    elif name.endswith(HUFFMAN):
        yield Stake.INDICES  # Words of one count take their places in the tree in this order.
    elif name == "builtins.sorted":
        yield from _aliases(call, file) if _keeps_ties(call) else ()
    elif last in _REDUCTIONS:
        yield Stake.TIES if argument(call, None, "key") else Stake.NONE
    elif last in _PICKING and name.startswith((*DRAWING, ".")):
        yield Stake.NUMBERS if file.project.ask(seeds_anything) else Stake.NONE
    elif last in ("zip", "izip"):
        # Walks of one table pair up in any order, and anything else by chance.
        yield Stake.LAYOUT if _zips_one_table(call) else Stake.NUMBERS
        yield from _aliases(call, file)
    elif name in ("builtins.next", "itertools.islice"):
        yield Stake.NUMBERS
    elif name.startswith(_CONVERTING):
        yield from _aliases(call, file)
        yield from _through_loop(call, file) if last in ("map", "imap") else ()
    elif name.startswith(_ARRAY_MAKERS) or last in ("array", "asarray"):
        is_reduced = (member_taken(call, file) or short_name(taker(call, file))) in _REDUCTIONS
        yield Stake.NONE if is_reduced else Stake.NUMBERS
    elif name != "builtins.print":
        yield Stake.LAYOUT


def _taking_order(container: ast.expr, file: File) -> Iterator[_Step]:
    """A dict or set that is filled in another order lays out its colliding keys otherwise."""
    tables = [value for value in file.values(container) if is_table(value)]
    for table in tables:
        for walk in file.project.ask(Tables).walks_of[table]:
            yield from _aliases(walk.sequence, walk.file)
    if not tables:
        yield from _aliases(container, file)


def _aliases(node: ast.expr, file: File) -> list[Place]:
    """Each expression that may be this sequence. None, if the program puts it in a new order."""
    parent = file.parent(node)
    stored = parent.targets[0] if isinstance(parent, ast.Assign) else None
    near = mentions(stored, file, ast.Load) if isinstance(stored, ast.Attribute) else []
    found = [Place(it, file) for it in (node, *uses(node, file), *near)]
    found += _holders(file.values(node), file.project)
    return [] if any(_reorders(*place) for place in found) else found


def _holders(values: Values, project: Files) -> Iterable[Place]:
    return [place for it in values if _is_sequence(it) for place in project.ask(_by_sequence)[it]]


def _by_sequence(project: Files) -> dict[Value, list[Place]]:
    index = defaultdict(list)
    for file in project:
        for node in file.holding(_is_sequence):
            if not isinstance(getattr(node, "ctx", None), ast.Store):
                for value in filter(_is_sequence, file.values(node)):
                    index[value].append(Place(node, file))
    return index


def _is_sequence(value: Value) -> bool:
    return isinstance(value, Collection) and value.kind != "set"


def _reorders(node: ast.expr, file: File) -> bool:
    if sort := method_call(node, file, "sort"):
        return not _keeps_ties(sort)
    return taker(node, file).endswith(".shuffle") and not file.project.ask(seeds_anything)


def _is_ranking(node: ast.expr, file: File) -> bool:
    if isinstance(node, ast.Call) and method_name(node) == "most_common":
        return True
    is_sorted = isinstance(node, ast.Call) and callee(node, file) == "builtins.sorted"
    return is_sorted or bool(method_call(node, file, "sort"))


def _keeps_ties(sort: ast.Call) -> bool:
    """Sorting by count leaves ties in the order in which they came."""
    return leaves_ties(sort) or bool(argument(sort, int(not method_name(sort)), "cmp"))


def _zips_one_table(call: ast.Call) -> bool:
    """`zip(d.keys(), d.values())`, or `zip(d, ..)`."""
    spellings = {_VIEW.sub("", ast.unparse(node)) for node in call.args}
    return len(spellings) == 1


def _is_unpacked(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    return isinstance(parent, ast.Assign) and isinstance(parent.targets[0], (ast.Tuple, ast.List))


def _is_named(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    return isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name)
