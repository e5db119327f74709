"""The two ways to keep a constructor's meaning: edit the call, or swap the class for its shim."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Optional

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.values import Method
from chainercompat.migration.queries.arguments import is_written_for_later
from chainercompat.migration.queries.surroundings import (
    is_call_of,
    is_compared,
    is_only_tested_for,
    names_used_as_values,
)
from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Files,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
)

from .._shared.link_classes import SWAP_QUESTIONS, to_shim

# The plain edits for a call: none if it is not at risk, and None if only the shim will do.
Rewrite = Callable[[Call], Optional[Sequence[Edit]]]


def edit_or_swap(
    rule: Rule,
    names: Sequence[str],
    message: str,
    rewrite: Rewrite,
    *,
    by_default: bool = False,
    approximate: Callable[[Call], Results] | None = None,
) -> None:
    """Give `rule` its checks. `by_default` says that a call with no options is at risk too,
    and `approximate` stands in for the shim under --plain.

    A call that does not name the class cannot swap it, so that falls to the places that do: a
    subclass's header, an alias, an argument.
    """

    def plan(call: Call) -> Sequence[Edit] | None:
        edits = [] if is_written_for_later(call) else rewrite(call)
        # Where the class is sure to be swapped, its calls must keep v1's arguments.
        is_free = call.is_by_name or call.file.plain or not by_default
        return edits if not edits or (is_free and _is_bound_as_written(call)) else None

    def needing_shim(project: Files) -> list[Call]:
        return [call for call in project.calls(*names) if plan(call) is None]

    SWAP_QUESTIONS.append(needing_shim)

    @rule.calls(*names, uncertain=True)
    def check_call(call: Call, file: File) -> Results:
        edits = plan(call)
        if edits:
            yield Fix(call.node, message, *edits)
        elif edits is None and file.plain and approximate and _is_bound_as_written(call):
            yield from approximate(call)
        elif edits is None and call.is_by_name:
            yield Fix(call.node, message, to_shim(call.node.func, call.name, file))

    @rule.references(*names)
    def check_class(node: ast.expr, file: File) -> Results:
        name = file.name_of(node) or ""
        if file.is_called(node) or is_only_tested_for(node, file):
            return
        shimmed = [call for call in file.project.ask(needing_shim) if call.name == name]
        if is_compared(node, file):
            meets_shim = shimmed or (by_default and name in file.project.ask(names_used_as_values))
            yield from _accept_shim(node, name, file) if meets_shim and not file.plain else ()
            return
        partial = _as_partial(node, name, file)
        if (
            (by_default and not file.plain)
            or not all(call.is_by_name for call in shimmed)
            or (_is_offered_constructor(node, file) and not file.plain)
            or (partial and (len(partial.node.args) > 1 or rewrite(partial) != []))
        ):
            yield Fix(node, message, to_shim(node, name, file))


def _is_offered_constructor(base: ast.expr, file: File) -> bool:
    """Whether a library's class inherits it, so that the library's users may pass it anything."""
    cls = file.parent(base)
    is_offered = isinstance(cls, ast.ClassDef) and file.module in file.facts.offered
    return is_offered and not file.module.scopes[cls].binds("__init__")


def _accept_shim(node: ast.expr, name: str, file: File) -> Results:
    """`type(link) is L.Linear` must hold for the links that become `v1.Linear`, too."""
    message = "some links of this class are now of a subclass"
    test = file.parent(node)
    if not isinstance(test, ast.Compare) or test.comparators != [node]:
        yield Manual(node, f"{message}: use `isinstance`")
        return
    operator = "not in" if isinstance(test.ops[0], (ast.NotEq, ast.IsNot)) else "in"
    either = Code(f"{{}} {operator} ({{}}, {{}})", test.left, node, to_shim(node, name, file).code)
    yield Fix(node, message, Replace(test, either))


def _is_bound_as_written(call: Call) -> bool:
    """A `functools.partial` adds arguments that the call does not show."""
    callees = call.file.values(call.node.func)
    return call.is_certain and all(isinstance(each, (External, Class, Method)) for each in callees)


def _as_partial(node: ast.expr, name: str, file: File) -> Call | None:
    """`partial(L.Linear, wscale=2)` as a call of the class."""
    parent = file.parent(node)
    if not is_call_of(parent, file, "functools.partial"):
        return None
    call = Call(parent, name, False, file)
    call.takes_self = True  # The class stands where a receiver would.
    return call
