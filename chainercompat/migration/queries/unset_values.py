"""The variables and options that start as None."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.queries.definitions import reaching_definitions
from chainercompat.migration.queries.places import spelled_alike
from chainercompat.migration.queries.syntax import argument, is_constant, is_none, literal
from chainercompat.migration.rules.files import File


def may_still_be_none(node: ast.expr, file: File) -> bool:
    """Whether it is set to None, or defaults to it, and the code never asks if it still is."""
    if NONE not in file.values(node):
        return False
    starts = []
    if isinstance(node, ast.Name):
        starts = [_first_value(*definition) for definition in reaching_definitions(node, file)]
    elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        options = [it.node for it in file.calls("argparse.ArgumentParser.add_argument")]
        named = [it for it in options if f"--{node.attr}" in map(literal, it.args)]
        starts = [argument(it, None, "default") for it in named]
    return any(is_constant(start, None) for start in starts) and not _is_tested(node, file)


def is_unset_extreme(node: ast.expr, file: File) -> bool:
    """Whether it may be None, and is set by the statement that compares it, as a best score is."""
    if NONE not in file.values(node) or not isinstance(node, (ast.Name, ast.Attribute)):
        return False
    places = spelled_alike(node, file.statement(node), file)
    return any(type(each.ctx) is ast.Store for each in places) and not _is_tested(node, file)


def _first_value(definition: ast.AST, file: File) -> ast.expr | None:
    parent = file.parent(definition)
    if isinstance(parent, ast.arguments):
        defaults = zip(reversed(parent.args), reversed(parent.defaults))
        return next((value for parameter, value in defaults if parameter is definition), None)
    return parent.value if isinstance(parent, ast.Assign) else None


def _is_tested(node: ast.expr, file: File) -> bool:
    for parent in map(file.parent, spelled_alike(node, file.scope(node).node, file)):
        is_compared = isinstance(parent, ast.Compare) and is_none(parent.comparators[-1])
        if is_compared or isinstance(parent, (ast.If, ast.BoolOp, ast.UnaryOp)):
            return True
    return False
