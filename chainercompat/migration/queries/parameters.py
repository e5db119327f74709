"""The arguments that the project gives to a parameter."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Function
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.definitions import Located
from chainercompat.migration.queries.functions import callers
from chainercompat.migration.queries.syntax import argument, has_spread
from chainercompat.migration.rules.files import File


def passed_values(parameter: ast.arg, file: File) -> list[Located | None]:
    """One for each call, or else the default. None stands for what cannot be seen."""
    signature, name = file.parent(parameter), parameter.arg
    function = file.facts.function(file.module.scopes[file.parent(signature)])
    if not function or name not in function.positional:
        return [None]
    if UNKNOWN in file.facts.flow.read(function, name):
        return [None]
    defaults = dict(zip(reversed(function.positional), reversed(signature.defaults)))
    default = Located(defaults[name], file) if name in defaults else None
    found: list[Located | None] = []
    for call, home in file.project.ask(callers).get(function.scope, ()):
        if has_spread(call) or function.scope not in home.facts.targets(call):
            found.append(None)
            continue
        given = argument(call, function.positional.index(name) + _shift(function, call, home), name)
        found.append(Located(given, home) if given else default)
    return found or [None]


def _shift(function: Function, call: ast.Call, file: File) -> int:
    """1 for `Base.method(self, ..)`, which is given its receiver."""
    return int(bool(function.receiver) and function in file.values(call.func))
