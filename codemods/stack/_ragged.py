"""Tells lists whose rows differ in length."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.syntax import argument, last_name
from chainercompat.migration.queries.variables import mentions
from chainercompat.migration.rules import File

from ._names import numpy_name
from ._origins import origins

_DATASETS = [f"chainer.datasets.get_{name}" for name in ("mnist", "cifar10", "cifar100")]


def is_ragged(node: ast.expr, file: File) -> bool:
    """Whether it is written out with rows of different lengths, wherever it comes from."""
    found = origins(node, file)
    return bool(found) and all(
        len({_length(row, file) for row in getattr(origin, "elts", ())} - {None}) > 1
        or _lists_weights(origin, file)
        or _is_labelled_dataset(origin, file)
        for origin in found
    )


def _lists_weights(node: ast.AST, file: File) -> bool:
    """`model.parameters`, or `[p.data for p in model.params()]`."""
    if isinstance(node, ast.Call) and last_name(node.func) in ("tuple", "list") and node.args:
        return _lists_weights(node.args[0], file)
    if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
        walk = last_name(getattr(node.generators[0].iter, "func", None))
        return walk == "params" and last_name(node.elt) in ("data", "array", "grad")
    if isinstance(node, ast.Attribute) and node.attr in ("parameters", "gradients"):
        return any(value.is_a("chainer.FunctionSet") for value in file.values(node.value))
    return False


def _is_labelled_dataset(node: ast.AST, file: File) -> bool:
    """The `train` of `train, test = get_mnist()`, whose rows are an image and a number."""
    statements = [file.statement(target) for target in mentions(node, file, ast.Store)]
    return bool(statements) and all(
        isinstance(load := getattr(statement, "value", None), ast.Call)
        and file.name_of(load.func) in _DATASETS
        and not argument(load, 0, "withlabel")
        for statement in statements
    )


def _length(row: ast.expr, file: File) -> object:
    found = origins(row, file)
    origin = found[0] if len(found) == 1 else None
    if isinstance(origin, (ast.List, ast.Tuple)):
        is_open = any(isinstance(item, ast.Starred) for item in origin.elts)
        grows = isinstance(origin, ast.List) and origin is not row and not origin.elts
        return None if is_open or grows else len(origin.elts)
    if isinstance(origin, ast.Call) and origin.args:
        maker, first = numpy_name(origin.func, file), origin.args[0]
        if maker in ("array", "asarray") and isinstance(first, (ast.List, ast.Tuple)):
            return _length(first, file)
        if maker in ("zeros", "ones", "arange") and len(origin.args) == 1:
            return first.value if isinstance(first, ast.Constant) else None
    return "scalar" if file.is_a(row, "builtins.int", "builtins.float") else None
