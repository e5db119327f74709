"""Turns the rows of the libraries' tables into a rule's checks."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Iterator

from chainercompat.migration.api import Signature
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.library_use import may_be_method_of, predates
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.syntax import last_name
from chainercompat.migration.rules import (
    Call,
    File,
    Fix,
    Manual,
    Rename,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
)

from ._names import respell
from ._rows import (
    ArgumentChanged,
    CallRow,
    Default,
    Function,
    KeywordRenamed,
    Method,
    MethodRenamed,
    Moved,
    Removed,
    Rewritten,
    Risk,
)
from ._tables import ROWS
from ._templates import can_stand_for, filled

_PYPLOT = "matplotlib.pyplot."
MOVED = {row.old: row for row in ROWS if isinstance(row, Moved)}


@functools.cache
def moves_of(name: str) -> dict[str, str]:
    """The new spelling of each name that the rule of this name moves."""
    return {row.old: row.new for row in ROWS if isinstance(row, Moved) and row.rule == name}


def follow_tables(rule: Rule, name: str) -> None:
    """Give the rule a check for each row that names it."""
    if moves := moves_of(name):
        rule.nodes(ast.Module)(lambda _, file: respell(file, moves))
    for row in ROWS:
        if isinstance(row, (Moved, Removed)) or row.rule != name:
            continue
        if isinstance(row.callee, Method):
            rule.attributes(*row.callee.names.split())(functools.partial(_check_method, row))
        else:
            rule.calls(*_spellings(row.callee))(functools.partial(_check_function, row))


def rule_that_moves(name: str) -> str | None:
    return MOVED[name].rule if name in MOVED else None


def is_rewritten(function: ast.expr, file: File) -> bool:
    """Whether it is called, and a row has new code for that call."""
    rows = (row for row in ROWS if isinstance(row, Rewritten))
    return file.is_called(function) and any(
        not isinstance(result, Manual)
        for row in rows
        if file.name_of(function) in row.callee.paths
        for result in _check(row, file.parent(function), file)
    )


def _spellings(function: Function) -> Iterator[str]:
    """Its names, and those that it had before it moved: one run mends both changes."""
    for path in function.paths:
        yield path
        yield from _former_names().get(path, ())
        module, _, name = path.rpartition(".")
        yield from (f"{old}.{name}" for old in _former_names().get(module, ()))
        if path.startswith(_PYPLOT):
            yield from (path.replace(_PYPLOT, it) for it in ("pylab.", "matplotlib.pylab."))


@functools.cache
def _former_names() -> dict[str, list[str]]:
    names = defaultdict(list)
    for row in ROWS:
        if isinstance(row, Moved):
            names[row.new].append(row.old)
    return names


def _check_method(row: CallRow, method: ast.Attribute, file: File) -> Results:
    library = row.release.library
    if not may_be_method_of(method, library, file):
        return
    is_common = isinstance(row.callee, Method) and row.callee.is_common
    if not is_common or comes_from(method.value, file, *library.modules):
        yield from _check(row, file.parent(method), file)


def _check_function(row: CallRow, call: Call, file: File) -> Results:
    yield from _check(row, call.node, file)


def _check(row: CallRow, node: ast.Call, file: File) -> Results:
    call = Call(node, file.name_of(node.func) or row.callee.paths[0], True, file)
    call.signature = Signature.parse(f"{row.callee.parameters}, **".lstrip(", "))
    if row.when and not row.when(call):
        return
    # What now fails is of its time by that very fact. What works either way needs the era.
    if isinstance(row, (Default, Rewritten, Risk)) and row.is_silent:
        if not predates(file, row.release):
            return
    elif is_guarded(node, file):
        return
    if result := _result(row, call):
        yield result


def _result(row: CallRow, call: Call) -> Fix | None:
    node = call.node
    if isinstance(row, Risk):
        return Manual(node, f"since {row.release}, {row.advice}")
    if isinstance(row, Default):
        return _old_default(row, call)
    if isinstance(row, Rewritten):
        return _rewritten(row, call)
    if isinstance(row, MethodRenamed):
        assert isinstance(node.func, ast.Attribute)
        message = f"`{node.func.attr}` is now `{row.new}`"
        return Fix(node.func, message, Rename(node.func, row.new))
    if row.old not in call:
        return None
    if isinstance(row, ArgumentChanged):
        edits = [call.set(row.keyword, filled(row.code, call))]
        if row.keyword != row.old:
            edits.insert(0, call.drop(row.old))
        return Fix(node, f"{row.release} refuses this `{row.old}`", *edits)
    return _new_keyword(row, call)


def _new_keyword(row: KeywordRenamed, call: Call) -> Fix | None:
    if row.new is None:
        return Fix(call.node, f"{row.release} removed `{row.old}`", call.drop(row.old))
    if row.new != row.old:
        return Fix(call.node, f"`{row.old}` is now `{row.new}`", call.rename(row.old, row.new))
    if call.is_positional(row.old):
        message = f"since {row.release}, `{row.old}` needs its keyword"
        return Fix(call.node, message, call.rename(row.old))
    return None


def _old_default(row: Default, call: Call) -> Fix | None:
    if row.keyword in call:
        return None
    message = f"since {row.release}, {row.change}"
    if not call.may_hide(row.keyword):
        return Fix(call.node, message, call.set(row.keyword, filled(row.code, call)))
    if row.is_silent:
        return Manual(call.node, f"{message}; pass the old `{row.keyword}` unless the caller does")
    return None


def _rewritten(row: Rewritten, call: Call) -> Fix:
    node = call.node
    message = f"{row.release} removed `{last_name(node.func)}`"
    if row.change:
        message = f"since {row.release}, {row.change}"
    if row.code is None:
        return Fix(node, message, ReplaceStatement(call.file.statement(node)))
    call.arguments.pop(row.replaces, None)
    if not can_stand_for(row.code, call):
        return Manual(node, f"{message}; with these arguments, it must be ported by hand")
    return Fix(node, message, Replace(node, filled(row.code, call)))
