"""How far a module of Chainer's is followed, and what stands for it beyond that.

A module is followed through imports, plain aliases and dotted names. Anywhere else it *escapes*,
and migrated code holds a look-alike there. So the analysis goes on with `LOOKED_UP`, and no rule
edits a call that a shim will answer.
"""

from __future__ import annotations

import ast
import functools
from typing import Any

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import ARRAYS, VARIABLE, VARIABLES
from chainercompat.migration.inference.values import (
    UNKNOWN,
    Arguments,
    Flow,
    Value,
    Values,
    WideningGroup,
    attribute,
    escape,
    inferred,
)

# The packages whose classes or functions behave differently in some later release.
_CHANGED = (
    *("functions", "initializers", "iterators", "links", "optimizer", "optimizer_hooks"),
    *("optimizers", "serializers", "training"),
)
_CHANGED_AT_THE_TOP = frozenset(
    f"chainer.{name}"
    for name in ("Variable", "FunctionSet", "GradientMethod", "Optimizer", "no_backprop_mode")
)
_WAYS_IN = ("__dict__", "__getattribute__")
# These take no member out of a module that they are given.
_ONLY_LOOKING = frozenset(
    {f"builtins.{name}" for name in ("setattr", "delattr", "print", "str", "repr", "id", "help")}
    | {"builtins.isinstance", "builtins.type", "builtins.reload", "importlib.reload", "imp.reload"}
    | {"mock.patch.object", "unittest.mock.patch.object", "inspect.getfile"}
)


class _LookedUp(Value):
    """Marks an unknown thing as perhaps a look-alike, or one of its members."""

    group = WideningGroup.KIND

    def attribute(self, flow: Flow, name: str) -> Values:
        return LOOKED_UP

    def attributes_like(self, flow: Flow, pattern: str) -> Values:
        return LOOKED_UP

    def elements(self, flow: Flow) -> Values:
        return LOOKED_UP

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        """It may be a Classifier or an updater, which calls the model that it is given."""
        given = arguments.every()
        optimizers = frozenset(it for it in given if it is UNKNOWN or it.is_a("chainer.Optimizer"))
        models = given | attribute(flow, optimizers, "target")
        links = frozenset(each for each in models if each.is_a("chainer.Link"))
        escape(flow, attribute(flow, links, "__call__"))
        is_function = not (VARIABLES | ARRAYS).isdisjoint(arguments.get(0))
        made = super().call(flow, arguments) | _MADE.alone
        return made | VARIABLE.alone if is_function else made


class _Made(Value):
    """Marks an unknown thing as made by a class that was looked up, so perhaps a link."""

    group = WideningGroup.KIND

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        return super().call(flow, arguments) | VARIABLE.alone


_MADE = _Made("made by what was looked up")
LOOK_ALIKE = _LookedUp("looked up at run time")
LOOKED_UP = frozenset({UNKNOWN, LOOK_ALIKE})
# The modules for which `is_namespace` holds, as far as the analysis has met them.
NAMESPACES: set[Value] = set()


def is_in_changed_package(name: str) -> bool:
    parts = name.split(".")
    return parts[0] == "chainer" and len(parts) > 1 and parts[1] in _CHANGED


def is_namespace(name: str) -> bool:
    """Whether it is a module from which something that changed can be reached."""
    if not is_in_changed_package(name):
        return name == "chainer"
    return name in api.release(1).modules or name in api.release(7).modules


@functools.cache
def may_have_changed(name: str) -> bool:
    """Of a usual name: a module as above, or a class or function in one."""
    return name in _CHANGED_AT_THE_TOP or name == "chainer" or is_in_changed_package(name)


def escapes_at(node: Any, values: Values) -> bool:
    """For an expression that may be one of the `NAMESPACES`."""
    parent = node.parent
    if isinstance(parent, ast.Attribute):
        if parent.attr in _WAYS_IN:
            return True
        is_read = isinstance(parent.ctx, ast.Load)
        return is_read and len(values) > 1 and _leads_to_a_change(values, parent.attr)
    if isinstance(parent, ast.Assign):
        is_field = isinstance(parent.parent, ast.ClassDef)  # type: ignore[attr-defined]
        return is_field or not all(isinstance(target, ast.Name) for target in parent.targets)
    if isinstance(parent, ast.Call):
        return _is_searched_by(parent, node, values)
    return not isinstance(parent, (ast.Compare, ast.Expr, ast.If, ast.UnaryOp, ast.FormattedValue))


def _is_searched_by(call: ast.Call, module: ast.expr, values: Values) -> bool:
    callees = {each.label for each in inferred(call.func)}
    if module is call.func or (callees and callees <= _ONLY_LOOKING):
        return False
    if callees in ({"builtins.getattr"}, {"builtins.hasattr"}) and call.args[:1] == [module]:
        name = call.args[1] if len(call.args) > 1 else None
        if isinstance(name, ast.Constant):
            return "builtins.getattr" in callees and _leads_to_a_change(values, str(name.value))
    return True


def _leads_to_a_change(modules: Values, member: str) -> bool:
    paths = (f"{module.label}.{member}" for module in modules if module in NAMESPACES)
    names = (api.release(1).member(path) or api.release(7).member(path) for path in paths)
    return any(name and may_have_changed(name) for name in names)
