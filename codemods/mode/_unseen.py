"""Finds code that obeys the mode and runs with no call in sight, so perhaps inside a block."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.rules import File, Files

from .._shared.training_mode import obeying_calls, reads_ambient_mode

_CALLED_IN_SIGHT = ("__init__", "__call__")


def obeys_mode_unseen(project: Files) -> bool:
    """Whether a property, an operator or a generator leads to a call that has no flag."""
    flagless = {
        node for file in project for node in obeying_calls(file) if reads_ambient_mode(node, file)
    }
    unseen = [call for file in project for call in _unseen_calls(file)] if flagless else []
    further = [call for scope in project.facts.reachable(unseen) for call in scope.calls]
    return not flagless.isdisjoint(unseen + further)


def _unseen_calls(file: File) -> Iterator[ast.Call]:
    for scope in file.module.scopes.values():
        if _runs_unseen(scope, file):
            yield from scope.calls
    for generator in file.nodes(ast.GeneratorExp):
        if not isinstance(file.parent(generator), ast.Call):
            yield from file.within(generator, ast.Call)


def _runs_unseen(scope: Scope, file: File) -> bool:
    function, name = file.facts.function(scope), getattr(scope.node, "name", "")
    is_special = name.startswith("__") and name.endswith("__") and name not in _CALLED_IN_SIGHT
    return (
        scope.is_generator or is_special or (function is not None and function.role == "property")
    )
