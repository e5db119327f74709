"""Where an array goes, as far as it keeps its dtype."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.array_calls import numpy_name
from chainercompat.migration.queries.arrays import QUOTIENTS
from chainercompat.migration.queries.definitions import reads
from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules.files import File

_CARRIERS = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Tuple, ast.List, ast.keyword)


def is_cast(array: ast.expr, file: File) -> bool:
    consumer = _consumer(array, file)
    if isinstance(consumer, ast.Call) and argument(consumer, None, "dtype"):
        return True
    is_number = is_call_of(consumer, file, "builtins.float", "builtins.int")
    return is_number or isinstance(consumer, ast.Attribute)


def may_reach_chainer(array: ast.expr, file: File) -> bool:
    """What is returned or given to the project's own functions may, so it counts."""
    pending, seen = [array], set()
    while pending:
        consumer = _consumer(pending.pop(), file)
        if isinstance(consumer, (ast.Return, ast.Yield, ast.Lambda)):
            return True
        if isinstance(consumer, ast.Call):
            targets = file.facts.targets(consumer)
            if any(not isinstance(each, str) or each.startswith("chainer") for each in targets):
                return True
        elif isinstance(consumer, ast.Assign) and consumer not in seen:
            seen.add(consumer)
            for target in consumer.targets:
                is_name = isinstance(target, ast.Name)
                pending += reads(target, file) if is_name else mentions(target, file, ast.Load)
    return False


def _consumer(node: ast.AST, file: File) -> ast.AST:
    """What takes the array, past the operations that keep its dtype."""
    while _keeps_dtype(parent := file.parent(node), node, file):
        node = parent
    return parent


def _keeps_dtype(parent: ast.AST, array: ast.AST, file: File) -> bool:
    if isinstance(parent, ast.Attribute):
        return parent.attr != "astype"
    if isinstance(parent, ast.Call) and not argument(parent, None, "dtype"):
        is_numpy = parent.func is array or numpy_name(parent.func, file) is not None
        return is_numpy or is_call_of(parent, file, *QUOTIENTS)
    return isinstance(parent, _CARRIERS)
