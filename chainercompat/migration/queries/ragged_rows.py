"""Tells lists whose rows differ in length."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.values import Values, union
from chainercompat.migration.queries.array_calls import numpy_name
from chainercompat.migration.queries.definitions import ingredients, origins
from chainercompat.migration.queries.objects import holds_a
from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import argument, method_name
from chainercompat.migration.rules.files import File

_CONVERSIONS = ("builtins.tuple", "builtins.list")
_DATASETS = [f"chainer.datasets.get_{name}" for name in ("mnist", "cifar10", "cifar100")]


def is_ragged(node: ast.expr, file: File) -> bool:
    """Whether it is written out with rows of different lengths, wherever it comes from."""
    found = origins(node, file)
    return bool(found) and all(
        len({_length(row, home) for row in getattr(origin, "elts", ())} - {None}) > 1
        or _lists_weights(origin, home)
        or _is_labelled_dataset(origin, home)
        for origin, home in found
    )


def may_be_ragged(rows: ast.expr, file: File) -> bool:
    """Whether the data decides how long each row is."""
    return _are_sentences(rows, file) or _grow_unevenly(rows, file)


def _lists_weights(node: ast.AST, file: File) -> bool:
    """`model.parameters`, or `[p.data for p in model.params()]`."""
    if isinstance(node, ast.Call) and node.args and file.name_of(node.func) in _CONVERSIONS:
        return _lists_weights(node.args[0], file)
    if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
        walk = node.generators[0].iter
        is_walk = method_name(walk) == "params" or is_call_of(walk, file, "chainercompat.v1.params")
        return is_walk and getattr(node.elt, "attr", None) in ("data", "array", "grad")
    if isinstance(node, ast.Attribute) and node.attr in ("parameters", "gradients"):
        return holds_a(node.value, file, "chainer.FunctionSet")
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
    origin, home = found[0] if len(found) == 1 else (None, file)
    if isinstance(origin, (ast.List, ast.Tuple)):
        is_open = any(isinstance(item, ast.Starred) for item in origin.elts)
        grows = isinstance(origin, ast.List) and origin is not row and not origin.elts
        return None if is_open or grows else len(origin.elts)
    if isinstance(origin, ast.Call) and origin.args:
        maker, first = numpy_name(origin.func, home), origin.args[0]
        if maker in ("array", "asarray") and isinstance(first, (ast.List, ast.Tuple)):
            return _length(first, home)
        if maker in ("zeros", "ones", "arange") and len(origin.args) == 1:
            return first.value if isinstance(first, ast.Constant) else None
    return "scalar" if file.is_a(row, "builtins.int", "builtins.float") else None


def _are_sentences(rows: ast.expr, file: File) -> bool:
    if not file.is_a(rows, "builtins.list") or not file.attributes("split"):
        return False
    items = file.facts.elements(file.values(rows))
    if not all(item.is_a("builtins.list", "numpy.ndarray") for item in items):
        return False
    parts = list(ingredients(rows, file))
    # Parsed numbers make a table, and sliced or padded rows have one length.
    for part, home in parts:
        if isinstance(part, (ast.Slice, ast.Mult)) or home.name_of(part) == "builtins.float":
            return False
    return any(method_name(part) == "split" and not part.args for part, _ in parts)


def _grow_unevenly(rows: ast.expr, file: File) -> bool:
    items = file.facts.elements(file.values(rows))
    return file.is_a(rows, "builtins.list") and items <= file.ask(_grown_under_conditions)


def _grown_under_conditions(file: File) -> Values:
    """The lists that a loop appends to at only some of its turns, or for as long as it takes."""
    methods = (method for method in file.attributes("append") if _is_conditional(method, file))
    lists = union([file.values(method.value) for method in methods])
    return frozenset(value for value in lists if value.is_a("builtins.list"))


def _is_conditional(node: ast.AST, file: File) -> bool:
    blocks = [
        type(it) for it in file.ancestors(node) if isinstance(it, (ast.If, ast.For, ast.While))
    ]
    return blocks[:1] == [ast.While] or (blocks[:1] == [ast.If] and set(blocks) != {ast.If})
