"""Whether the order of a sequence can change what the program computes or prints."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import parameter_uses
from chainercompat.migration.queries.objects import stock_class
from chainercompat.migration.queries.surroundings import is_searched
from chainercompat.migration.queries.syntax import leaves_ties, method_name
from chainercompat.migration.rules import File

from ._loops import carries_state, fills_walked_table, keeps_count

_REDUCTIONS = {"all", "any", "len", "max", "mean", "min", "set", "frozenset", "sorted", "sum"}
_CONVERSIONS = {"iter", "list", "tuple"}
_PURE_PACKAGES = ("numpy.", "cupy.", "math.", "copy.", "chainer.cuda.", "chainer.functions.")
_PURE_BUILTINS = {"abs", "float", "int", "getattr", "hasattr", "setattr", "isinstance", "type"}
_PURE_BUILTINS |= {"range", "zip", "str", "dict", *_REDUCTIONS, *_CONVERSIONS}
_PURE_METHODS = {"astype", "copy", "dot", "fill", "flatten", "ravel", "reshape", "tolist", "clip"}
_PURE_METHODS |= {"startswith", "endswith", "split", "format", "replace", "get", *_REDUCTIONS}
_PURE_METHODS |= {"to_cpu", "to_gpu", "copydata", "copyparams", "addgrad", "addgrads"}
_PURE_METHODS |= {"zerograd", "zerograds", "cleargrad", "cleargrads", "reset_state"}
_PURE_METHODS |= {"params", "namedparams", "links", "namedlinks", "children", "unchain_backward"}
_RANDOM_WORDS = ("random", "dropout", "gaussian", "zoneout")


def order_matters(node: ast.AST, file: File, seen: frozenset[ast.AST] = frozenset()) -> bool:
    """False only if every use of the sequence `node` is known to ignore its order."""
    if node in seen:
        return False
    seen |= {node}
    parent = file.parent(node)
    if isinstance(parent, ast.For) and parent.iter is node:
        return carries_state(parent, file) or _has_effects(parent.body, file)
    if isinstance(parent, ast.comprehension) and parent.iter is node:
        whole = file.parent(parent)
        if _has_effects([whole], file):
            return True
        if isinstance(whole, ast.DictComp):
            return _table_order_matters(whole, file)
        return not isinstance(whole, ast.SetComp) and order_matters(whole, file, seen)
    if isinstance(parent, ast.Assign) and isinstance(target := parent.targets[0], ast.Name):
        uses = _reads(target, file)
        return len(parent.targets) > 1 or any(order_matters(use, file, seen) for use in uses)
    if isinstance(parent, ast.Call) and node in parent.args:
        return _matters_to_callee(parent, parent.args.index(node), file, seen)
    return not is_searched(node, file)


def _matters_to_callee(call: ast.Call, slot: int, file: File, seen: frozenset[ast.AST]) -> bool:
    library, _, name = (file.name_of(call.func) or "").rpartition(".")
    if library == "builtins" and name == "dict":
        return _table_order_matters(call, file)
    if library == "builtins" and name == "sorted" and leaves_ties(call):
        return order_matters(call, file, seen)
    if library in ("builtins", "numpy") and name in _REDUCTIONS:
        return len(call.args) > 1 or bool(call.keywords and name != "sorted")
    if name in _CONVERSIONS or (name in ("zip", "izip") and _pairs_twins(call, file)):
        return order_matters(call, file, seen)
    for target in file.facts.targets(call):
        if (found := parameter_uses(target, slot, file.project)) is None:
            return True
        uses, home = found
        if any(type(use.ctx) is ast.Load and order_matters(use, home, seen) for use in uses):
            return True
    return False


def _table_order_matters(table: ast.expr, file: File) -> bool:
    """Python 2 had no order to keep; from 3.6 on, a dict that is walked shows that of its keys."""
    if file.is_python2:
        return False
    parent = file.parent(table)
    if isinstance(parent, ast.Assign) and isinstance(target := parent.targets[0], ast.Name):
        return any(_is_walked(use, file) for use in _reads(target, file))
    return _is_walked(table, file)


def _is_walked(table: ast.expr, file: File) -> bool:
    parent = file.parent(table)
    if isinstance(parent, ast.Attribute) and parent.attr in ("items", "keys", "values"):
        return order_matters(file.parent(parent), file)
    return not isinstance(parent, (ast.Subscript, ast.Attribute)) and order_matters(table, file)


def _pairs_twins(call: ast.Call, file: File) -> bool:
    """Whether a `zip` walks links of one structure, which later Chainer sorts alike."""
    walks = [getattr(argument, "func", None) for argument in call.args]
    methods = [walk for walk in walks if isinstance(walk, ast.Attribute)]
    kinds = {
        stock_class(link)
        if not isinstance(link, Instance) and stock_class(link).startswith("chainer.links")
        else link
        for method in methods
        for link in file.values(method.value)
    }
    is_uniform = len(methods) == len(walks) and len(kinds) == 1 and UNKNOWN not in kinds
    return is_uniform and file.target >= 5


def _reads(target: ast.Name, file: File) -> list[ast.Name]:
    names = file.names(target.id, file.scope(target).node)
    return [name for name in names if isinstance(name.ctx, ast.Load)]


def _has_effects(body: Sequence[ast.AST], file: File) -> bool:
    """Whether the code draws random numbers, prints, collects, or runs what cannot be seen."""
    calls = [call for each in body for call in file.within(each, ast.Call)]
    runs_layer = any(value.is_a(LINK) for call in calls for value in file.values(call.func))
    if runs_layer or not _all_pure(calls, file):
        return True
    if any(fills_walked_table(each, file) for each in body):
        return True
    homes = {scope: file.project.by_module[scope.module] for scope in file.facts.reachable(calls)}
    return any(
        not _all_pure(scope.calls, home)
        or fills_walked_table(scope.node, home)
        or keeps_count(scope, home)
        for scope, home in homes.items()
    )


def _all_pure(calls: Iterable[ast.Call], file: File) -> bool:
    return all(
        _is_pure(call, target, file) for call in calls for target in file.facts.targets(call)
    )


def _is_pure(call: ast.Call, target: Scope | str | None, file: File) -> bool:
    if isinstance(target, Scope):
        return True
    name = target or ""
    if any(word in f"{name} {ast.unparse(call.func)}" for word in _RANDOM_WORDS):
        return False
    library, _, last = name.rpartition(".")
    if library == "builtins" and last in _PURE_BUILTINS:
        return True
    return name.startswith(_PURE_PACKAGES) or method_name(call) in _PURE_METHODS
