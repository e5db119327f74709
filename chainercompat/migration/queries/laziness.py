"""Whether a lazy sequence does as well as the list that Python 2 made."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import Values, union
from chainercompat.migration.queries.hash_tables import ORDERED
from chainercompat.migration.queries.objects import holders
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    consumer,
    is_searched,
    loop_over,
)
from chainercompat.migration.queries.syntax import names_in
from chainercompat.migration.rules.files import File, Files

# These read their argument to the end, once, before they return.
_EXHAUSTING = frozenset(
    """
    builtins.dict builtins.frozenset builtins.list builtins.max builtins.min builtins.set
    builtins.sorted builtins.sum builtins.tuple collections.Counter collections.OrderedDict
    collections.deque .extend .join .update .writelines
    """.split()  # noqa: SIM905
)
# These read it once too, but bit by bit, or not to the end.
_STEPPING = frozenset(
    """
    builtins.all builtins.any builtins.enumerate builtins.filter builtins.map builtins.reduce
    builtins.zip functools.reduce itertools.chain itertools.ifilter itertools.imap itertools.izip
    """.split()  # noqa: SIM905
)
_PURE = {f"builtins.{name}" for name in ("abs", "float", "int", "len", "long", "str", "unicode")}
_RESIZING = ("append", "clear", "extend", "insert", "pop", "popitem", "remove", "update")
_NEED_LISTS = (".shuffle", ".dump", ".dumps", ".isinstance", ".print", ".str", ".repr", ".format")


def is_consumed_at_once(call: ast.Call, file: File) -> bool:
    """For an iterator or a dict's view."""
    parent, name = file.parent(call), consumer(call, file)
    is_unpacked = isinstance(parent, ast.Assign) and all(
        isinstance(target, (ast.Tuple, ast.List)) for target in parent.targets
    )
    if is_unpacked or isinstance(parent, ast.Starred) or name in ("builtins.iter", ORDERED):
        return True
    if isinstance(parent, ast.AugAssign):
        return file.is_a(parent.target, "builtins.list")
    if name in _EXHAUSTING:
        # `dict(key=x)`, `max(x, y)` and a project's own `update(x)` keep or compare the value.
        is_only = isinstance(parent, ast.Call) and parent.args == [call]
        return is_only and not any(isinstance(it, Scope) for it in file.facts.targets(parent))
    if _runs_code(call, file):
        return False  # Done lazily, its draws and other effects would mingle with the loop's.
    if callee(call, file).startswith(".") and (name == "builtins.len" or is_searched(call, file)):
        return True
    if name in _STEPPING and (outer := call_taking(call, file)):
        loop = loop_over(outer, file)
        return loop is None or not _is_resized(call, loop)
    loop = loop_over(call, file)
    return loop is not None and not _is_resized(call, loop)


def range_needs_list(call: ast.Call, file: File) -> bool:
    """A range can be indexed, measured and read twice, so only some uses need a list."""
    if loop_over(call, file) or consumer(call, file) in _EXHAUSTING | _STEPPING:
        return False
    return not file.values(call).isdisjoint(file.project.ask(_used_as_lists))


def _runs_code(call: ast.Call, file: File) -> bool:
    if not callee(call, file).endswith(("map", "filter")) or not call.args:
        return False
    return not isinstance(call.args[0], ast.Constant) and file.name_of(call.args[0]) not in _PURE


def _is_resized(call: ast.Call, loop: ast.For | ast.comprehension) -> bool:
    """Whether the loop may add to, or take from, what it runs over."""
    sources = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    texts = {ast.unparse(source) for source in (*sources, *call.args)}
    keys = names_in(loop.target)
    for node in ast.walk(loop):
        if isinstance(node, ast.Subscript):
            is_same_key = isinstance(node.slice, ast.Name) and node.slice.id in keys
            adds = isinstance(node.ctx, ast.Store) and not (is_same_key and sources)
            changes = adds or isinstance(node.ctx, ast.Del)
        elif isinstance(node, ast.Attribute):
            changes = node.attr in _RESIZING
        else:
            continue
        if changes and ast.unparse(node.value) in texts:
            return True
    return False


def _used_as_lists(files: Files) -> Values:
    iterators = files.held(lambda value: value.is_a("builtins.iterator"))
    places = (it for it in holders(iterators, files) if not isinstance(it.node, ast.IfExp))
    return iterators & union(home.values(it) for it, home in places if _is_used_as_list(it, home))


def _is_used_as_list(node: ast.AST, file: File) -> bool:
    parent = file.parent(node)
    if isinstance(parent, ast.Attribute):
        return parent.attr not in ("count", "index")
    if isinstance(parent, ast.Subscript):
        return parent.value is node and not isinstance(parent.ctx, ast.Load)
    if isinstance(parent, ast.Compare):
        return not isinstance(parent.ops[0], (ast.In, ast.NotIn, ast.Is, ast.IsNot))
    if isinstance(parent, ast.AugAssign):
        return parent.target is node
    # Once inside another value, it may be saved or printed along with that.
    is_stored = isinstance(parent, (ast.Dict, ast.List))
    return is_stored or isinstance(parent, ast.BinOp) or consumer(node, file).endswith(_NEED_LISTS)
