"""Sums that start as a Python number, and to which float32 values are added one by one."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator

from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.queries.array_types import Dtype
from chainercompat.migration.queries.array_uses import may_reach_chainer
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.queries.definitions import (
    Located,
    assigned_values,
    is_update,
    origins,
    reaching_definitions,
)
from chainercompat.migration.queries.places import mentions, same
from chainercompat.migration.queries.surroundings import is_call_of, loops_around
from chainercompat.migration.rules.files import File, Files

# With fewer terms, float32 stays well within 1e-4.
MOST_HARMLESS_TERMS = 2_000


def float32_total_starts(project: Files) -> set[ast.AST]:
    """The numbers with which such sums start, where the terms may be many."""
    return {
        start.node
        for file in project
        for total, term in _additions(file)
        for start in _literal_starts(total, file)
        if _count_of_terms(total, start, file) > MOST_HARMLESS_TERMS
        and _is_float32_number(term, total, file)
    }


def may_be_long_float32_series(terms: ast.expr, file: File) -> bool:
    """For what is given to the builtin `sum`."""
    comprehensions = [it for it, _ in origins(terms, file) if hasattr(it, "generators")]
    return any(
        math.prod(_length(loop.iter, file) for loop in each.generators) > MOST_HARMLESS_TERMS
        and file.contains(file.module.tree, each)
        and _is_float32_scalar(each.elt, file)
        for each in comprehensions
        if hasattr(each, "elt")
    )


def _additions(file: File) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The total and the term of each `total += term` and `total = total + term`."""
    for update in file.nodes(ast.AugAssign):
        if isinstance(update.op, (ast.Add, ast.Sub)) and not isinstance(update.value, ast.Constant):
            yield update.target, update.value
    for addition in file.nodes(ast.BinOp):
        targets = getattr(file.parent(addition), "targets", ())
        if isinstance(addition.op, ast.Add) and targets and same(targets[0], addition.left, file):
            yield addition.left, addition.right


def _literal_starts(total: ast.expr, file: File) -> Iterator[Located]:
    for definition, home in reaching_definitions(total, file):
        values = () if is_update(definition, home) else assigned_values(definition, home)
        for value in filter(None, values):
            is_number = type(getattr(value.node, "value", None)) in (int, float)
            # In `total = count = 0`, the count has to stay an integer.
            if is_number and len(getattr(value.file.parent(value.node), "targets", [0])) == 1:
                yield value


def _count_of_terms(total: ast.expr, start: Located, file: File) -> float:
    if start.file is not file or file.scope(start.node) is not file.scope(total):
        return math.inf
    loops = set(loops_around(total, file)) - set(loops_around(start.node, file))
    return math.prod(_length(getattr(loop, "iter", None), file) for loop in loops)


def _length(sequence: ast.expr | None, file: File) -> float:
    if isinstance(sequence, (ast.List, ast.Tuple)):
        return len(sequence.elts)
    ranges = ("builtins.range", "builtins.xrange", "six.moves.range")
    if not isinstance(sequence, ast.Call) or not is_call_of(sequence, file, *ranges):
        return math.inf
    stop = sequence.args[min(1, len(sequence.args) - 1)]
    bounds = [getattr(origin, "value", None) for origin, _ in origins(stop, file)]
    return max(bound if type(bound) is int else math.inf for bound in bounds)


def _is_float32_scalar(term: ast.expr, file: File) -> bool:
    found = array_type(term, file)
    return (
        found.is_scalar
        and Dtype.FLOAT32 in found.dtypes
        and VARIABLES.isdisjoint(file.values(term))
    )


def _is_float32_number(term: ast.expr, total: ast.expr, file: File) -> bool:
    if _is_float32_scalar(term, file):
        return True
    # Of unknown rank, it may be an array, whose sum stayed float32. Only Chainer would mind.
    found = array_type(term, file)
    is_array = found.min_rank == 0 and not file.may_be_variable(term)
    return (
        is_array
        and Dtype.FLOAT32 in found.dtypes
        and getattr(term, "attr", None) in ("data", "array")
        and not any(may_reach_chainer(read, file) for read in mentions(total, file, ast.Load))
    )
