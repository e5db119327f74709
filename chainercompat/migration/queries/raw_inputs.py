"""Whether a model would notice raw arrays where v1's updaters and evaluators gave it Variables."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import INPUT
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.runners import Risk, Runner
from chainercompat.migration.queries.syntax import has_spread
from chainercompat.migration.rules.files import File, Files

_CURE = "wrap the inputs in `chainer.Variable` where the model receives them"
_FORWARDER = f"{api.SHIM_PACKAGE}.call"
_TAKES_ARRAYS = (
    "chainer.functions.",
    "chainer.links.",
    "chainer.Function.",
    "chainer.using_config.",  # Like a truth test, it gets a `train` that only seems to be an input.
)
# Chainer 2 hands these their own argument back when they have nothing to do.
_PASS_THROUGH = frozenset(
    f"chainer.functions.{name}" for name in ("dropout", "reshape", "broadcast_to", "cast")
)


def input_risk(runner: Runner) -> Risk | None:
    scopes = runner.model_code()
    if not scopes.isdisjoint(runner.project.ask(_need_variables)):
        return Risk("the model now gets raw arrays, and uses them as Variables", _CURE)
    calls = [*runner.constructions, *runner.calls_in(scopes)]
    facts = runner.project.facts
    if not runner.constructions or any(
        None in facts.reached(node) and ((node, file) in runner.constructions or has_spread(node))
        for node, file in calls
    ):
        return Risk("the model now gets raw arrays, and may use them as Variables", _CURE)
    return None


def _need_variables(project: Files) -> set[Scope]:
    found: set[Scope] = set()
    for file in project:
        # The inputs' flag spreads to all that is computed from them.
        flags = [node for node in file.attributes("volatile") if isinstance(node.ctx, ast.Load)]
        found.update(map(file.scope, flags))
        found.update(file.scope(c.node) for c in file.calls(f"{api.SHIM_PACKAGE}.volatile_of"))
        inputs = (n for n in file.holding_any(INPUT.alone) if not isinstance(n, ast.Attribute))
        found.update(file.scope(node) for node in inputs if not _is_handed_on(node, file))
    return found


def _is_handed_on(node: ast.AST, file: File) -> bool:
    parent = file.parent(node)
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return not isinstance(parent, ast.AugAssign)
    while isinstance(parent, (ast.Tuple, ast.List, ast.keyword)):
        parent = file.parent(parent)
    if isinstance(parent, ast.Call):
        targets = file.facts.targets(parent)
        if targets == {_FORWARDER}:
            targets = file.facts.reached(parent) - targets
        return bool(targets) and all(_takes_arrays(target, file) for target in targets)
    if isinstance(parent, ast.Assign):
        stored = (part for target in parent.targets for part in ast.walk(target))
        return not any(isinstance(part, (ast.Attribute, ast.Subscript)) for part in stored)
    if isinstance(parent, ast.Attribute):
        return parent.attr in ("shape", "ndim", "dtype", "size")
    if isinstance(parent, ast.Compare):
        return isinstance(parent.ops[0], (ast.Is, ast.IsNot))
    is_negated = isinstance(getattr(parent, "op", None), ast.Not)
    is_tested = is_negated or getattr(parent, "test", None) is node
    return is_tested or isinstance(parent, (ast.Return, ast.Lambda))


def _takes_arrays(target: object, file: File) -> bool:
    if not isinstance(target, str):
        return target is not None
    owner = api.stock_name(target.removesuffix(".__call__"))
    return f"{owner}.".startswith(_TAKES_ARRAYS) and (file.target > 2 or owner not in _PASS_THROUGH)
