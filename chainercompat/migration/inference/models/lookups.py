"""The calls that find a module, a name or code at run time."""

from __future__ import annotations

from chainercompat.migration import api
from chainercompat.migration.inference.externals import models_function
from chainercompat.migration.inference.namespaces import LOOK_ALIKE, LOOKED_UP
from chainercompat.migration.inference.values import UNKNOWN, Arguments, Flow, Values, escape


@models_function("builtins", "__import__ globals locals")
@models_function("importlib", "import_module __import__")
@models_function("pkgutil", "resolve_name")
@models_function("sys.modules", "get")
@models_function("pydoc", "locate")
def _finds(flow: Flow, name: str, arguments: Arguments) -> Values:
    return LOOKED_UP


@models_function("builtins", "vars")
@models_function("inspect", "getmembers")
def _lists_members(flow: Flow, name: str, arguments: Arguments) -> Values:
    is_namespace = LOOK_ALIKE in arguments.get(0) or not arguments.positional
    return LOOKED_UP if is_namespace else UNKNOWN.alone


@models_function("builtins", "eval exec execfile")
def _runs_text(flow: Flow, name: str, arguments: Arguments) -> Values:
    flow.reach(None)
    escape(flow, arguments.every())
    return LOOKED_UP


def _stands_in(flow: Flow, name: str, arguments: Arguments) -> Values:
    """What the place gave before it was edited, so that a second run sees what the first saw."""
    return arguments.get(0)


def _undoes(flow: Flow, name: str, arguments: Arguments) -> Values:
    return arguments.get(0) - LOOK_ALIKE.alone


for _package in api.SHIM_PACKAGES.values():
    models_function(_package, "look_alike")(_stands_in)
    models_function(_package, "eval exec")(_runs_text)
    models_function(_package, "stock")(_undoes)
