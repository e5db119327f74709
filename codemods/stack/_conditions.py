"""Tests of a call that decide whether a row of a table applies to it."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.rules import Call

from ._rows import Condition


def given(name: str) -> Condition:
    return lambda call: name in call


def absent(*names: str) -> Condition:
    return lambda call: not any(name in call for name in names)


def equals(name: str, *values: object) -> Condition:
    """The argument is one of these constants, wherever that is written."""

    def test(call: Call) -> bool:
        sources = origins(call[name], call.file) if name in call else []
        return bool(sources) and all(
            isinstance(node, ast.Constant) and node.value in values for node, _ in sources
        )

    return test


def is_a(name: str, *classes: str) -> Condition:
    return lambda call: name in call and call.file.is_a(call[name], *classes)


def is_name(name: str) -> Condition:
    """New code may then read the argument once more."""
    return lambda call: isinstance(call.get(name), ast.Name)


def is_statement(call: Call) -> bool:
    return isinstance(call.file.parent(call.node), ast.Expr)


def unless(condition: Condition) -> Condition:
    return lambda call: not condition(call)


def all_of(*conditions: Condition) -> Condition:
    return lambda call: all(condition(call) for condition in conditions)


def any_of(*conditions: Condition) -> Condition:
    return lambda call: any(condition(call) for condition in conditions)
