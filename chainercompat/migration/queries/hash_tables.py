"""The project's dicts and sets: where each is iterated, and whether its order can be worked out."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chainercompat.migration.inference.containers import Collection, Mapping
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN, Value
from chainercompat.migration.queries.definitions import Located, uses
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    consumer,
    is_library_method,
    is_searched,
    loop_over,
    member_taken,
    method_call,
)
from chainercompat.migration.queries.syntax import method_name, names_in
from chainercompat.migration.rules.files import File, Files

ORDERED = "chainercompat.py2.ordered"
HUFFMAN = ".create_huffman_tree"
_SETS = ("builtins.set", "builtins.frozenset")
MAKERS = (
    *_SETS,
    "builtins.dict",
    "collections.Counter",
    "collections.defaultdict",
    "collections.OrderedDict",
)

VIEWS = tuple(way + view for way in ("", "iter", "view") for view in ("keys", "values", "items"))
_SET_OPERATIONS = ("union", "intersection", "difference", "symmetric_difference")
_ITERATING = (
    *(f"builtins.{name}" for name in ("enumerate", "filter", "iter", "list", "map", "max", "min")),
    *("builtins.sorted", "builtins.tuple", "builtins.zip", "collections.OrderedDict"),
    *("itertools.", "numpy.fromiter", "tqdm.", "six.iter", "future.utils.iter", ".extend"),
    *("random.sample", "chainercompat.py2.random.sample", "six.moves."),
)
_DISPLAYS = (ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.BinOp)
_OWN_ORDER = ("h5py", "pandas", "lmdb")  # Their objects have `keys` and `items` too.
_MOST_UNSIZED = 7  # Python 2 made room in advance for a longer literal.


class Iteration(NamedTuple):
    """`sequence` takes its order from `table`, and may be the same node."""

    table: ast.expr
    sequence: ast.expr
    file: File


def is_set(value: Value) -> bool:
    return isinstance(value, Collection) and value.kind == "set"


def is_table(value: Value) -> bool:
    return isinstance(value, Mapping) or is_set(value)


class HashTables:
    def __init__(self, project: Files) -> None:
        self.makers: dict[Value, Located] = {}
        self._holders: dict[Value, list[Located]] = defaultdict(list)
        self._iterations: list[Iteration] = []
        self._by_table: dict[Value, list[Iteration]] = defaultdict(list)
        for file in project:
            self._index(file)

    def _index(self, file: File) -> None:
        displays = [node for kind in _DISPLAYS for node in file.nodes(kind)]
        made = file.calls(*MAKERS)
        makers = {*(call.node for call in made), *displays}
        held = file.holding(is_table)
        for node in (*held, *displays):
            tables = [value for value in file.values(node) if is_table(value)]
            iteration = iteration_over(node, file) if tables else None
            self._iterations += [iteration] if iteration else []
            for table in tables:
                self._holders[table].append(Located(node, file))
                self._by_table[table] += [iteration] if iteration else []
                if node in makers:
                    self.makers.setdefault(table, Located(node, file))
        untracked = _untracked(file, set(held)) if file.is_python2 else ()
        self._iterations += filter(None, (iteration_over(node, file) for node in untracked))

    def python2_groups(self) -> Iterator[list[Iteration]]:
        """The iterations that may be over one table, whose keys and values must go on matching."""
        seen: set[Iteration] = set()
        expanded: set[Value] = set()
        for first in self._iterations:
            group, pending = [], [first]
            while pending:
                if (each := pending.pop()) in seen:
                    continue
                seen.add(each)
                known = set(filter(is_table, each.file.values(each.table)))
                if each.file.is_python2 and not (known and all(map(self._has_own_order, known))):
                    group.append(each)
                    pending += [it for table in known - expanded for it in self._by_table[table]]
                    expanded |= known
            if group:
                yield group

    def _has_own_order(self, table: Value) -> bool:
        """Whether both Pythons order it alike: an OrderedDict, one key, or integers from 0 up."""
        if table not in self.makers:
            return False
        node, file = self.makers[table]
        if isinstance(node, ast.Call) and callee(node, file) == "collections.OrderedDict":
            return True
        is_single = isinstance(node, ast.Dict) and len(node.keys) == 1
        return (is_single or _counts_up(node, file)) and not any(
            _adds(*it) for it in self._holders[table]
        )

    def can_replay(self, table: Value) -> bool:
        """Whether it got its keys one by one, in an order that Python 3 still knows."""
        if table not in self.makers or not _starts_empty(*self.makers[table]):
            return False
        if is_set(table):
            return all(_only_reads_set(*place) for place in self._holders[table])
        return not any(_disturbs(*place) for place in self._holders[table])


def _untracked(file: File, tracked: set[ast.expr]) -> Iterable[ast.expr]:
    """Dicts and sets that only their use gives away, such as a dict from a pickle."""
    for method in file.attributes(*_SET_OPERATIONS):
        if file.is_called(method) and any(map(is_set, file.values(method.value))):
            yield from uses(file.parent(method), file)
    for method in file.attributes(HUFFMAN[1:]):
        counts = file.parent(method).args if file.is_called(method) else ()
        yield from (node for node in counts if node not in tracked)
    for method in file.attributes(*VIEWS):
        table = method.value
        is_unknown = table not in tracked and not file.values(table).isdisjoint({UNKNOWN, FOREIGN})
        if (
            is_unknown
            and is_library_method(method, file)
            and not comes_from(table, file, *_OWN_ORDER)
        ):
            yield table


def iteration_over(table: ast.expr, file: File) -> Iteration | None:
    if view := method_call(table, file, *VIEWS, "most_common"):
        return Iteration(table, view, file)
    taken = method_call(table, file, "pop", "popitem")
    name = consumer(table, file)
    is_iterated = loop_over(table, file) or name.startswith(_ITERATING) or name.endswith(HUFFMAN)
    if is_iterated or (taken and not taken.args):
        return Iteration(table, table, file)
    return None


def is_looked_up(table: ast.expr, file: File) -> bool:
    """Whether this use deals with single keys, or passes it on to where the analysis follows."""
    parent = file.parent(table)
    if isinstance(parent, ast.Assign) and parent.value is table:
        owners = (getattr(it, "value", None) for it in parent.targets)
        return all(
            isinstance(it, Instance) for owner in owners if owner for it in file.values(owner)
        )
    return (
        isinstance(parent, (ast.Subscript, ast.Assign))
        or member_taken(table, file) in ("get", "has_key", "pop", "setdefault", "update")
        or _is_searched_or_passed(table, file)
    )


def _is_searched_or_passed(table: ast.expr, file: File) -> bool:
    call = call_taking(table, file)
    is_ours = call and all(isinstance(target, Scope) for target in file.facts.targets(call))
    return is_ours or consumer(table, file) == "builtins.len" or is_searched(table, file)


def _counts_up(maker: ast.expr, file: File) -> bool:
    """`set(range(n))`, `dict(enumerate(..))`, or a comprehension that is keyed by such an index."""
    given = maker.args[0] if isinstance(maker, ast.Call) and maker.args else maker
    if isinstance(given, (ast.DictComp, ast.ListComp, ast.GeneratorExp)):
        key = given.key if isinstance(given, ast.DictComp) else _first(given.elt)
        loop, *inner = given.generators
        if inner or loop.ifs or not isinstance(key, ast.Name):
            return False
        if {key.id} != names_in(_first(loop.target)):
            return False
        given = loop.iter
    if not isinstance(given, ast.Call) or len(given.args) != 1:
        return False
    return callee(given, file).endswith((".range", ".xrange", ".enumerate"))


def _first(node: ast.expr) -> ast.expr:
    return node.elts[0] if isinstance(node, ast.Tuple) and node.elts else node


def _adds(table: ast.expr, file: File) -> bool:
    item = file.parent(table)
    if isinstance(item, ast.Subscript) and isinstance(item.ctx, ast.Store):
        return item.value is table and not isinstance(file.parent(item), ast.AugAssign)
    return bool(method_call(table, file, "add", "update", "setdefault"))


def _starts_empty(maker: ast.expr, file: File) -> bool:
    """Python 2 sized a table by what it copied from another, or from keywords."""
    if isinstance(maker, ast.Dict):
        return len(maker.keys) <= _MOST_UNSIZED and all(maker.keys)
    if not isinstance(maker, ast.Call):
        return isinstance(maker, ast.DictComp)
    name = callee(maker, file)
    given = maker.args[name == "collections.defaultdict" :]
    if maker.keywords or (name in _SETS and not given):
        return False
    takes_pairs = name in ("builtins.dict", "collections.defaultdict")
    return not any(_may_be_table(node, file, takes_pairs) for node in given)


def _may_be_table(node: ast.expr, file: File, if_unknown: bool) -> bool:
    values = file.values(node)
    is_unknown = if_unknown and not values.isdisjoint({UNKNOWN, FOREIGN})
    return any(map(is_table, values)) or (is_unknown and method_name(node) not in VIEWS)


def _disturbs(table: ast.expr, file: File) -> bool:
    if isinstance(getattr(file.parent(table), "ctx", None), ast.Del):
        return file.parent(table).value is table
    if update := method_call(table, file, "update"):
        return bool(update.keywords) or any(_may_be_table(it, file, False) for it in update.args)
    is_copied = consumer(table, file).startswith("copy.")
    return is_copied or bool(method_call(table, file, "pop", "popitem", "copy"))


def _only_reads_set(table: ast.expr, file: File) -> bool:
    """What stands in for the set cannot be changed or pickled, so it must stay in sight."""
    parent = file.parent(table)
    if isinstance(parent, ast.Tuple):
        is_unpacked = isinstance(parent.ctx, ast.Store)
        return is_unpacked or isinstance(file.parent(parent), ast.Return)
    if isinstance(parent, ast.Assign):
        return all(isinstance(target, ast.Name) for target in parent.targets)
    is_iterated = loop_over(table, file) or consumer(table, file).startswith(_ITERATING)
    return (
        bool(is_iterated) or isinstance(parent, ast.Return) or _is_searched_or_passed(table, file)
    )
