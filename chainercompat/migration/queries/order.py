"""Whether the order of an iteration reaches a result, be it over a link, a dict or a set."""

from __future__ import annotations

import ast
import enum
from collections.abc import Iterable, Iterator
from typing import Any, Union

from chainercompat.migration.graphs import closure
from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import Value, Values
from chainercompat.migration.queries.definitions import Located, reaching_definitions, uses
from chainercompat.migration.queries.functions import callers, parameter_uses
from chainercompat.migration.queries.hash_tables import (
    HUFFMAN,
    MAKERS,
    ORDERED,
    VIEWS,
    is_looked_up,
    is_set,
    is_table,
    iteration_over,
)
from chainercompat.migration.queries.loop_bodies import ORDER_BLIND, Loop, LoopBody
from chainercompat.migration.queries.objects import holders, stock_class
from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.randomness import draws, seeds_anything
from chainercompat.migration.queries.sorting import (
    before_sorts,
    is_sorted_later,
    is_sorting,
    leaves_ties,
    total_sorts,
)
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    consumer,
    is_call_of,
    is_searched,
    loop_over,
    member_taken,
    method_call,
)
from chainercompat.migration.queries.syntax import argument, method_name, short_name
from chainercompat.migration.rules.files import File, Files


class Dependence(enum.IntEnum):
    """What depends on an order, from the least to the most."""

    NONE = 0  # Every use is known to ignore it.
    VISIBLE = 1  # It is printed, kept, or handed to code that cannot be followed.
    TIES = 2  # It breaks ties, or is the order of a model's outputs.
    NUMBERS = 3
    INDICES = 4


# Where a use leads: to a verdict, or to an expression or a hash table that takes on the order.
_Step = Union[Dependence, Located, Value]

_COPYING = (
    *(f"builtins.{name}" for name in ("iter", "list", "reversed", "tuple")),
    *("six.iter", "future.utils.iter", ORDERED),
)
_TRANSFORMING = (
    *(f"builtins.{name}" for name in ("enumerate", "filter", "map")),
    *("itertools.", "six.moves.", "tqdm."),
)
_ARRAY_MAKERS = ("numpy.", "cupy.", "chainer.", "chainercompat.v")
_PICKING = ("shuffle", "permutation", "choice", "sample")


def order_matters(sequence: ast.expr, file: File) -> bool:
    """False only if every use of the sequence is known to ignore its order."""
    return dependence_on(sequence, file, enough=Dependence.VISIBLE) > Dependence.NONE


def dependence_on(
    sequence: ast.expr, file: File, enough: Dependence = Dependence.INDICES
) -> Dependence:
    """The most that depends on the order of this sequence. The search ends at `enough`."""
    most, seen, known = Dependence.NONE, set(), file.project.ask(_known_steps)
    pending = [(step, False) for step in _aliases(sequence, file)]
    while pending and most < enough:
        step, is_ranked = pending.pop()
        if isinstance(step, Dependence):
            most = max(most, step)
            continue
        if isinstance(step, Located) and is_sorting(*step):
            most, is_ranked = max(most, Dependence.TIES), True
        if (state := (step, is_ranked)) in seen:
            continue
        seen.add(state)
        if state not in known and isinstance(step, Located):
            known[state] = set(_through_use(*step, is_ranked))
        elif state not in known and isinstance(step, Value):
            known[state] = set(_through_table(step, file.project))
        pending += [(following, is_ranked) for following in known[state]]
    return most


def _known_steps(project: Files) -> dict[tuple[_Step, bool], set[_Step]]:
    """Filled by `dependence_on`, as the searches in a project share most of their way."""
    return {}


def _through_use(node: ast.expr, file: File, is_ranked: bool) -> Iterator[_Step]:
    parent = file.parent(node)
    if loop := loop_over(node, file):
        yield from _through_loop(loop, file, is_ranked)
    elif call := call_taking(node, file):
        yield from _through_call(call, node, file)
    elif isinstance(parent, ast.Starred) and consumer(parent, file).endswith("zip"):
        yield Dependence.VISIBLE
        yield from _holding_sequences(
            file.facts.elements(file.values(file.parent(parent))), file.project
        )
    elif isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add):
        yield from _aliases(parent, file)
    elif isinstance(parent, ast.Subscript) and parent.value is node:
        part = parent.slice
        is_whole = isinstance(part, ast.Slice) and not (part.lower or part.upper)
        # The top of a ranking is mostly just shown.
        yield Dependence.VISIBLE if is_whole or is_ranked else Dependence.NUMBERS
        yield from _aliases(parent, file) if isinstance(part, ast.Slice) else ()
    elif method_call(node, file, "index"):
        yield Dependence.INDICES
    elif method_call(node, file, "next", "pop", "popitem"):
        yield Dependence.NUMBERS
    elif isinstance(parent, ast.Assign):
        if isinstance(parent.targets[0], (ast.Tuple, ast.List)):
            yield Dependence.NUMBERS
        elif parent.targets[1:] or not isinstance(parent.targets[0], ast.Name):
            yield Dependence.VISIBLE
    elif not (is_searched(node, file) or member_taken(node, file) in ("append", "count", "extend")):
        yield Dependence.VISIBLE


def _through_loop(loop: Loop, file: File, is_ranked: bool = False) -> Iterator[_Step]:
    body = LoopBody(loop, file)
    if body.numbers_items:
        yield Dependence.INDICES
    elif (body.uses_position and not is_ranked) or body.trains:
        yield Dependence.NUMBERS
    elif body.draws:
        yield _dependence_of_draws(file)
    if body.runs_link:
        yield Dependence.TIES
    elif not body.is_commutative:
        yield Dependence.VISIBLE
    if isinstance(loop, ast.comprehension):
        yield from _filled(file.parent(loop), file)
    for place in body.filled():
        yield from _filled(*place)
    if body.yields:
        for call, home in file.project.ask(callers)[file.scope(loop)]:
            yield from _aliases(call, home)


def _through_call(call: ast.Call, given: ast.expr, file: File) -> Iterator[_Step]:
    name = callee(call, file)
    last = short_name(name)
    slot = call.args.index(given) if given in call.args else -1
    targets = file.facts.targets(call) if slot >= 0 else ()
    parameters = [parameter_uses(target, slot, file.project) for target in targets]
    if parameters and all(parameters):
        for names, home in filter(None, parameters):
            reads = [it for it in names if _may_be_argument(it, home)]
            yield from before_sorts([it for read in reads for it in _copies(read, home)])
    elif name in MAKERS:
        yield from _filled(call, file)
    elif name in (".extend", ".update") and isinstance(call.func, ast.Attribute):
        yield Dependence.VISIBLE
        yield from _filled(call.func.value, file)
    elif name.endswith(HUFFMAN):
        yield Dependence.INDICES  # Words of one count take their places in the tree in this order.
    elif name == "builtins.sorted":
        yield from _aliases(call, file) if leaves_ties(call, file) else ()
    elif last in ORDER_BLIND:
        if argument(call, None, "key"):
            yield Dependence.TIES
        elif call.args[1:] or call.keywords or not name.startswith(("builtins.", "numpy.")):
            yield Dependence.VISIBLE  # An axis keeps the order, and so does `sum(lists, [])`.
    elif last in _PICKING and draws(call, file):
        yield _dependence_of_draws(file)
    elif last in ("zip", "izip"):
        yield _dependence_of_pairs(call, file)
        yield from _aliases(call, file)
    elif name in ("builtins.next", "itertools.islice"):
        yield Dependence.NUMBERS
    elif name.startswith(_COPYING):
        yield from _aliases(call, file)
    elif name.startswith(_TRANSFORMING):
        is_numbered = last == "enumerate" and consumer(call, file) == "builtins.dict"
        yield Dependence.INDICES if is_numbered else Dependence.VISIBLE
        yield from _aliases(call, file)
        yield from _through_loop(call, file) if last in ("map", "imap") else ()
    elif name.startswith(_ARRAY_MAKERS) or last in ("array", "asarray"):
        is_reduced = (member_taken(call, file) or short_name(consumer(call, file))) in ORDER_BLIND
        yield Dependence.VISIBLE if is_reduced else Dependence.NUMBERS
    else:
        yield Dependence.VISIBLE


def _through_table(table: Value, project: Files) -> Iterator[_Step]:
    for holder in _holding(table.alone, project):
        yield from _through_table_use(*holder)


def _through_table_use(node: ast.expr, file: File) -> Iterator[_Step]:
    """Even a table that forgets the order of its keys lays out the colliding ones by it."""
    remembers = not file.is_python2 or file.calls("collections.OrderedDict")
    if iteration := iteration_over(node, file):
        yield from _aliases(iteration.sequence, file)
    elif remembers and not all(map(is_set, file.values(node))) and not is_looked_up(node, file):
        yield Dependence.VISIBLE


def _dependence_of_draws(file: File) -> Dependence:
    return Dependence.NUMBERS if file.project.ask(seeds_anything) else Dependence.VISIBLE


def _dependence_of_pairs(call: ast.Call, file: File) -> Dependence:
    """Views of one dict pair up in any order. So do links of one structure, once sorted."""
    columns = [_without_list(node, file) for node in call.args]
    names = [callee(it, file) for it in columns if isinstance(it, ast.Call)]
    if any(name.endswith(("range", "itertools.count")) for name in names):
        return Dependence.INDICES
    owners = list(map(_owner, columns))
    if all(file.is_a(owner, LINK) for owner in owners):
        structures = {_structure(link) for owner in owners for link in file.values(owner)}
        is_aligned = len(structures) == 1 and file.target >= 5
    else:
        are_views = all(method_name(it) in (None, *VIEWS) for it in columns)
        is_aligned = are_views and len(set(map(ast.dump, owners))) == 1
    return Dependence.NONE if is_aligned else Dependence.NUMBERS


def _owner(view: ast.expr) -> ast.expr:
    """`table` for `table.keys()`, and for `table`."""
    method = view.func if isinstance(view, ast.Call) else None
    return method.value if isinstance(method, ast.Attribute) else view


def _structure(link: Value) -> object:
    """Two built-in links of one class have the same members."""
    is_stock = not isinstance(link, Instance) and stock_class(link).startswith("chainer.links")
    return stock_class(link) if is_stock else link


def _without_list(node: Any, file: File) -> ast.expr:
    return node.args[0] if is_call_of(node, file, "builtins.list") and node.args else node


def _filled(container: ast.expr, file: File) -> Iterable[_Step]:
    tables = [value for value in file.values(container) if is_table(value)]
    return [*tables, *_through_table_use(container, file)] if tables else _aliases(container, file)


def _aliases(node: ast.expr, file: File) -> Iterable[_Step]:
    """Each expression that may be this sequence while it has this order."""
    found = _copies(node, file) + _holding_sequences(file.values(node), file.project)
    is_shuffled = any(consumer(*it).endswith(".shuffle") for it in found)
    if is_shuffled and not file.project.ask(seeds_anything):
        return [Dependence.VISIBLE]
    for sort in total_sorts(found):
        if sort.file is file and is_sorted_later(node, sort.node, file):
            block = file.parent(file.statement(sort.node))
            found = [it for it in found if file.contains(block, it.node)]
    return before_sorts(found)


def _copies(node: ast.expr, file: File) -> list[Located]:
    """The node, and the reads of whatever it is assigned to in this file."""

    def next_copies(each: ast.expr) -> list[ast.expr]:
        parent = file.parent(each)
        stored = parent.targets[0] if isinstance(parent, ast.Assign) else None
        near = mentions(stored, file, ast.Load) if isinstance(stored, ast.Attribute) else []
        return [*uses(each, file), *near]

    return [Located(it, file) for it in closure([node], next_copies)]


def _may_be_argument(name: ast.Name, file: File) -> bool:
    definitions = reaching_definitions(name, file) if isinstance(name.ctx, ast.Load) else []
    return any(isinstance(it.node, ast.arg) for it in definitions)


def _holding_sequences(values: Values, project: Files) -> list[Located]:
    sequences = frozenset(it for it in values if isinstance(it, Collection) and not is_set(it))
    return _holding(sequences, project) if sequences else []


def _holding(values: Values, project: Files) -> list[Located]:
    found = holders(values, project)
    return [it for it in found if not isinstance(getattr(it.node, "ctx", None), ast.Store)]
