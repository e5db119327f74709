"""Keep a float32 array float32 when it meets a NumPy scalar.

Since NumPy 2, `x / np.sqrt(2)` is float64, which links refuse and other code silently carries on
with. A Python number still leaves the dtype alone, so the scalar becomes one. A Variable needs no
edit, nor does an array that is float64 anyway or is cast afterwards. The other way round, a
number too large for float32, as in `best = 1e100`, now overflows, so it becomes a `np.float64`.
"""

from __future__ import annotations

import ast
import re

from chainercompat.migration.analysis.kinds import ARRAYS, INPUT
from chainercompat.migration.analysis.values import FOREIGN, UNKNOWN
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)
from chainercompat.migration.rules.nodes import argument, last_name
from chainercompat.migration.rules.variables import mentions

from ._names import numpy_name
from ._origins import ingredients, origins
from ._scalars import Scalars

rule = Rule(
    before="x = images.astype(np.float32) / np.sqrt(2)",
    after="x = images.astype(np.float32) / math.sqrt(2)",
    applies=Applies.ALWAYS,
)

# An input is a raw array in later Chainer, though it was a Variable in v1.
_MAYBE_ARRAYS = ARRAYS | {INPUT, FOREIGN, UNKNOWN}
_LARGEST_FLOAT32 = 3.4028235e38
_NARROW = {"float32", "float16", "f", "grad"}
_TOTAL = re.compile(r"(^|_)(loss|error|entropy|accuracy|sum|norm)($|_)")
_QUOTIENTS = ("chainercompat.py2.div", "chainercompat.py2.idiv")
_MAKING_FLOAT64 = ("zeros", "ones", "eye", "linspace", "arange", "random.")


@rule.nodes(ast.BinOp)
def arithmetic(node: ast.BinOp, file: File) -> Results:
    yield from _check(node, [node.left, node.right], file)


@rule.calls("numpy.maximum", "numpy.minimum", "numpy.clip", "numpy.power", uncertain=True)
def function(call: Call, file: File) -> Results:
    yield from _check(call.node, call.node.args, file)


@rule.nodes(ast.Module)
def overflow(_: ast.Module, file: File) -> Results:
    huge = set(filter(_is_huge, file.nodes(ast.Constant)))
    for node in file.nodes(ast.BinOp) if huge else ():
        for number, other in (node.left, node.right), (node.right, node.left):
            if file.values(other) & ARRAYS:
                for origin in origins(number, file):
                    if origin in huge:
                        huge.remove(origin)
                        edit = Replace(origin, call_of(Ref("numpy.float64"), origin))
                        yield Fix(origin, "since NumPy 2 this overflows beside a float32", edit)


def _is_huge(node: ast.AST) -> bool:
    value = getattr(node, "value", None)
    return isinstance(value, float) and value > _LARGEST_FLOAT32


def _check(result: ast.expr, operands: list[ast.expr], file: File) -> Results:
    if not all(file.values(node) & _MAYBE_ARRAYS for node in operands[:2]):
        return
    scalars = {node: file.ask(Scalars).of(node) for node in operands}
    wide = {node: scalar for node, scalar in scalars.items() if scalar and scalar.is_numpy}
    if not wide or any(_is_huge(part) for node in wide for part in ingredients(node, file)):
        return
    arrays = [node for node in operands if not scalars[node] and not _is_total(node, file)]
    if all(_is_float64(array, file) for array in arrays) or _is_cast(result, file):
        return
    if any(_is_narrow(array, file) for array in arrays) or _reaches_chainer(result, file, set()):
        for node, scalar in wide.items():
            edit = _as_python_number(node, "float" if scalar.is_float else "int", file)
            yield Fix(node, "since NumPy 2 this scalar makes a float32 array float64", edit)


def _as_python_number(node: ast.expr, kind: str, file: File) -> Replace:
    if isinstance(node, ast.Call) and numpy_name(node.func, file) == "sqrt":
        return Replace(node.func, Ref("math.sqrt"))
    return Replace(node, call_of(Ref(f"builtins.{kind}"), node))


def _is_total(node: ast.expr, file: File) -> bool:
    """Two scalars always gave float64, so a loss divided by one must go on doing so."""
    if isinstance(node, ast.Attribute) and node.attr in ("data", "array"):
        node = node.value
    calls = [origin for origin in origins(node, file) if isinstance(origin, ast.Call)]
    if any(argument(call, None, "axis") for call in calls):
        return False
    names = map(last_name, (node, *(call.func for call in calls)))
    return any(_TOTAL.search(name or "") for name in names)


def _is_float64(array: ast.expr, file: File) -> bool:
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


def _is_narrow(array: ast.expr, file: File) -> bool:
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


def _is_cast(result: ast.expr, file: File) -> bool:
    user = _user(result, file)
    if isinstance(user, ast.Call):
        return bool(argument(user, None, "dtype")) or last_name(user.func) in ("float", "int")
    return isinstance(user, ast.Attribute)


def _reaches_chainer(node: ast.AST, file: File, seen: set[ast.AST]) -> bool:
    """What a function returns may, so it counts."""
    user = _user(node, file)
    if user in seen:
        return False
    seen.add(user)
    if isinstance(user, ast.Assign):
        uses = (use for target in user.targets for use in mentions(target, file, ast.Load))
        return any(_reaches_chainer(use, file, seen) for use in uses)
    if isinstance(user, ast.Call):
        targets = file.facts.targets(user)
        return any(not isinstance(each, str) or each.startswith("chainer") for each in targets)
    return isinstance(user, (ast.Return, ast.Yield, ast.Lambda))
