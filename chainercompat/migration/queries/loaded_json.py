"""Dicts that `json` has read: which call read one, and whether it stays as it was read."""

from __future__ import annotations

import ast
from typing import NamedTuple

from chainercompat.migration.graphs import closure
from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN
from chainercompat.migration.queries.definitions import Located, is_update, origins
from chainercompat.migration.queries.functions import importers
from chainercompat.migration.queries.provenance import sources_of
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules.files import File, Files

LOADS = ("json.load", "json.loads")
_DEEPEST = 8


class Loaded(NamedTuple):
    """What lies `depth` keys or indices inside the result of a call."""

    call: Located
    depth: int


def loaded_by(node: ast.expr, file: File) -> set[Loaded]:
    """Empty unless it is sure to be the result of one of `LOADS`, or a part of that."""
    found = _trace(node, file) or set()
    return found if all(is_call_of(*it.call, *LOADS) for it in found) else set()


def keeps_its_keys(loaded: Loaded) -> bool:
    """Whether it has no keys but those of the file. To lose a key moved no other on Python 2."""
    home = loaded.call.file
    return not any(
        _may_run_together(file, home) if found is None else loaded in found
        for file, found in home.project.ask(_tables_that_grow)
    )


def may_be_written_in_new_order(loaded: Loaded) -> bool:
    """Whether the project may itself write the file, with the keys in Python 3's order."""
    for call in loaded.call.file.project.calls("json.dump", "json.dumps"):
        if getattr(call.arguments.get("sort_keys"), "value", None) is True:
            continue
        written = [value for node in call.node.args[:1] for value in call.file.values(node)]
        may_be_dict = any(isinstance(it, Mapping) or it in (UNKNOWN, FOREIGN) for it in written)
        if loaded.depth or may_be_dict or not written:
            return True
    return False


def _may_run_together(one: File, other: File) -> bool:
    users = one.project.ask(importers)
    programs = set(closure([one], lambda it: users.get(it, ())))
    return not programs.isdisjoint(closure([other], lambda it: users.get(it, ())))


def _tables_that_grow(project: Files) -> list[tuple[File, set[Loaded] | None]]:
    tables = [
        Located(item.value, file)
        for file in project
        for item in file.nodes(ast.Subscript)
        if isinstance(item.ctx, ast.Store)
        and not isinstance(item.slice, (ast.Slice, ast.Tuple))
        and not is_update(item, file)
    ]
    tables += (Located(it.value, file) for file, it in project.attributes("update", "setdefault"))
    return [
        (file, _trace(node, file))
        for node, file in tables
        if not file.values(node).isdisjoint({UNKNOWN, FOREIGN}) and not file.name_of(node)
    ]


def _trace(node: ast.expr, file: File) -> set[Loaded] | None:
    """The library calls and literals that it lies inside. None if a trail is lost."""
    found, seen = set(), set()
    pending = [(Located(node, file), 0)]
    while pending:
        if (step := pending.pop()) in seen:
            continue
        seen.add(step)
        each, depth = step
        part, home = each
        is_library_call = isinstance(part, ast.Call) and home.name_of(part.func)
        is_literal = isinstance(part, (ast.Constant, ast.Dict, ast.List))
        if (is_literal and not depth) or (is_library_call and not _may_pass_on(*each)):
            found.add(Loaded(each, depth))
        elif is_library_call or depth > _DEEPEST or not (sources := _step_back(each, depth)):
            return None
        else:
            pending += sources
    return found


def _may_pass_on(call: ast.Call, file: File) -> bool:
    """As `enumerate` and `sorted` hand out the items that they were given."""
    is_given_some = any(FOREIGN in file.values(it) for it in call.args)
    is_builtin = (file.name_of(call.func) or "").startswith(("builtins.", "six.", "itertools."))
    return not is_call_of(call, file, *LOADS) and (is_builtin or is_given_some)


def _step_back(each: Located, depth: int) -> list[tuple[Located, int]]:
    part, home = each
    sources = sources_of(part, home)
    if isinstance(part, (ast.For, ast.comprehension)):
        return [(it, depth + 1) for it in sources]
    if isinstance(part, ast.Call):
        return [] if sources == [Located(part.func, home)] else [(it, depth) for it in sources]
    if not isinstance(part, (ast.Name, ast.Attribute, ast.Subscript)):
        return []
    if origins(part, home) != [each]:
        return [] if each in sources else [(it, depth) for it in sources]
    if isinstance(part, ast.Subscript):
        return [(it, depth + (not isinstance(part.slice, ast.Slice))) for it in sources]
    # One of several names that a loop unpacks lies at a depth that is not followed.
    is_unpacked = any(isinstance(it.node, (ast.For, ast.comprehension)) for it in sources)
    return [] if is_unpacked or isinstance(part, ast.Attribute) else [(it, depth) for it in sources]
