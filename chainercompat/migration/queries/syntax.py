"""Questions that a node's own syntax answers."""

from __future__ import annotations

import ast
from typing import Any

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = (ast.For, ast.While, *COMPREHENSIONS)
SUSPENDING = (ast.Yield, ast.YieldFrom, ast.Await)


def short_name(dotted: str | None) -> str:
    """`Linear` for `chainer.links.Linear`."""
    return (dotted or "").rpartition(".")[2]


def last_name(node: ast.AST | None) -> str | None:
    """`model` for `model` and for `self.model`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def called_name(node: ast.AST | None) -> str | None:
    """`sum` for `sum(x)` and for `x.sum()`."""
    return last_name(node.func) if isinstance(node, ast.Call) else None


def method_name(node: ast.AST | None) -> str | None:
    """`sum` for `x.sum()`, but not for `sum(x)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return function.attr if isinstance(function, ast.Attribute) else None


def names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def argument(call: ast.Call, slot: int | None, name: str) -> ast.expr | None:
    """For a call whose signature is not in the tables. With no slot, it goes by keyword only."""
    if slot is not None and slot < len(call.args):
        return call.args[slot]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def all_arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def keyword_arguments(call: ast.Call) -> dict[str, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def has_spread(call: ast.Call) -> bool:
    """Whether it is given `*args` or `**kwargs`."""
    has_star = any(isinstance(node, ast.Starred) for node in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def literal(node: ast.AST | None) -> str | None:
    """The text of a string literal."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_constant(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value == value


def is_none(node: ast.AST | None) -> bool:
    """Also true of an argument that is not given."""
    return node is None or is_constant(node, None)


def is_repeatable(node: ast.expr | None) -> bool:
    """Whether it has no effects, so may be evaluated early, or once more."""
    effects = (ast.Call, ast.NamedExpr, *SUSPENDING)
    return node is None or not any(isinstance(part, effects) for part in ast.walk(node))


def start_of(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def end_of(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


def precedes(first: ast.AST, second: ast.AST) -> bool:
    return start_of(first) < start_of(second)


def identifiers(tree: ast.AST | None, context: type | tuple[type, ...] = ast.Load) -> set[str]:
    """Each `name` and `.attribute` that it reads or, with `ast.Store`, assigns."""
    found = set()
    for node in ast.walk(tree) if tree else ():
        if isinstance(getattr(node, "ctx", None), context):
            while isinstance(node, ast.Subscript):
                node = node.value
            if isinstance(node, (ast.Name, ast.Attribute)):
                found.add(node.id if isinstance(node, ast.Name) else f".{node.attr}")
    return found


def imported_path(alias: Any) -> str:
    """`os.path` for `import os.path` and for `from os import path`."""
    module = getattr(alias.parent, "module", None)
    return f"{module}.{alias.name}" if module else alias.name


def root_of(node: ast.expr) -> ast.expr:
    """`a` for `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node
