"""Judges an array's dtype by where it comes from, and by where it goes."""

from __future__ import annotations

import ast
import re

from chainercompat.migration.queries.syntax import argument, last_name
from chainercompat.migration.queries.variables import mentions
from chainercompat.migration.rules import File

from ._names import numpy_name
from ._origins import ingredients, origins

_NARROW = {"float32", "float16", "f", "grad"}
_TOTAL = re.compile(r"(^|_)(loss|error|entropy|accuracy|sum|norm)($|_)")
_QUOTIENTS = ("chainercompat.py2.div", "chainercompat.py2.idiv")
_MAKING_FLOAT64 = ("zeros", "ones", "eye", "linspace", "arange", "random.")


def is_total(node: ast.expr, file: File) -> bool:
    """Two scalars always gave float64, so a loss divided by one must go on doing so."""
    if isinstance(node, ast.Attribute) and node.attr in ("data", "array"):
        node = node.value
    calls = [origin for origin in origins(node, file) if isinstance(origin, ast.Call)]
    if any(argument(call, None, "axis") for call in calls):
        return False
    names = map(last_name, (node, *(call.func for call in calls)))
    return any(_TOTAL.search(name or "") for name in names)


def is_float64(array: ast.expr, file: File) -> bool:
    return all(
        isinstance(origin, ast.Call)
        and (numpy_name(origin.func, file) or "").startswith(_MAKING_FLOAT64)
        and not any(map(_names_narrow_type, ast.walk(origin)))
        and not argument(origin, None, "dtype")
        and "_like" not in (last_name(origin.func) or "")
        for origin in origins(array, file)
    )


def _names_narrow_type(node: ast.AST) -> bool:
    return (node.value if isinstance(node, ast.Constant) else last_name(node)) in _NARROW


def is_narrow(array: ast.expr, file: File) -> bool:
    return any(
        _names_narrow_type(part) or file.is_variable(part) for part in ingredients(array, file)
    )


def _user(node: ast.AST, file: File) -> ast.AST:
    """What takes the array, past the operations that keep its dtype."""
    while True:
        parent = file.parent(node)
        is_method = isinstance(parent, ast.Attribute) and parent.attr != "astype"
        is_numpy = isinstance(parent, ast.Call) and not argument(parent, None, "dtype")
        is_numpy = is_numpy and (parent.func is node or bool(numpy_name(parent.func, file)))
        carriers = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Tuple, ast.List, ast.keyword)
        is_quotient = isinstance(parent, ast.Call) and file.name_of(parent.func) in _QUOTIENTS
        if not (is_method or is_numpy or is_quotient or isinstance(parent, carriers)):
            return parent
        node = parent


def is_cast(result: ast.expr, file: File) -> bool:
    user = _user(result, file)
    if isinstance(user, ast.Call):
        return bool(argument(user, None, "dtype")) or last_name(user.func) in ("float", "int")
    return isinstance(user, ast.Attribute)


def reaches_chainer(node: ast.AST, file: File, seen: set[ast.AST]) -> bool:
    """What a function returns may, so it counts."""
    user = _user(node, file)
    if user in seen:
        return False
    seen.add(user)
    if isinstance(user, ast.Assign):
        uses = (use for target in user.targets for use in mentions(target, file, ast.Load))
        return any(reaches_chainer(use, file, seen) for use in uses)
    if isinstance(user, ast.Call):
        targets = file.facts.targets(user)
        return any(not isinstance(each, str) or each.startswith("chainer") for each in targets)
    return isinstance(user, (ast.Return, ast.Yield, ast.Lambda))
