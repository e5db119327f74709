"""Counts an array's axes from the expressions that made it."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import MATRIX, VECTOR
from chainercompat.migration.queries.functions import argument_for, callers
from chainercompat.migration.queries.syntax import argument, called_name, last_name, literal
from chainercompat.migration.rules import File

from ._names import numpy_name
from ._origins import origins

_CHAINERS = ("chainer.", "chainercompat.v1.")
_REDUCTIONS = ("argmax", "argmin", "max", "min", "sum", "mean")
_KEEPING_AXES = {"to_cpu", "to_gpu", "asnumpy", "get", "copy", "astype", "array", "asarray"}
_KEEPING_AXES |= {"abs", "exp", "log", "sqrt", "tanh", "sigmoid", "softmax", "sign", "asanyarray"}
_KEEPING_AXES |= {"Variable"}
_GIVING_VECTORS = ("ravel", "flatten", "flatnonzero", "argwhere", "select_item", "batch_matmul")
_SIZE_SLOTS = {"random.choice": 1, "random.random": 0, "random.rand": 0, "random.randn": 0}
_SIZE_SLOTS |= {f"random.{name}": 2 for name in ("randint", "uniform", "normal", "binomial")}
_SIZE_SLOTS |= dict.fromkeys(("zeros", "ones", "empty", "ndarray"), 0)


class Axes:
    """Counts the axes that an array or Variable is known to have: 0 or less when none are."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.met_unit_axis = False  # Whether an array that was counted ends in an axis of 1.
        self.counts: dict[ast.AST, int] = {}

    def of(self, node: ast.expr) -> int:
        if MATRIX in self.file.values(node):
            return 2
        if VECTOR in self.file.values(node):
            return 1
        if last_name(node) in ("data", "array", "grad") and isinstance(node, ast.Attribute):
            return self.of(node.value)
        found = origins(node, self.file)
        for origin in found:
            if origin not in self.counts:
                self.counts[origin] = 0  # For `x = x + 1`.
                self.counts[origin] = self._count(origin)
        return min((self.counts[origin] for origin in found), default=0)

    def _count(self, node: ast.AST) -> int:
        if isinstance(node, ast.Name):
            return min(map(self.of, _arguments_for(node, self.file)), default=0)
        if isinstance(node, ast.Attribute):
            return 1 if node.attr in ("W", "b") and self.file.is_variable(node) else self.of(node)
        if isinstance(node, ast.Subscript):
            if entries := self.file.ask(_entries).get(_key(node)):
                return min(map(self.of, entries))
            if called_name(node.value) in ("where", "nonzero"):
                return int(self.file.is_a(node.slice, "builtins.int") and _selects(node.value))
            keys = getattr(node.slice, "elts", [node.slice])
            return self.of(node.value) - sum(not isinstance(key, ast.Slice) for key in keys)
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            return max(self.of(node.left), self.of(node.right))
        return self._of_call(node) if isinstance(node, ast.Call) else 0

    def _of_call(self, call: ast.Call) -> int:
        name, of_numpy = last_name(call.func), numpy_name(call.func, self.file)
        if of_numpy in _SIZE_SLOTS:
            size = argument(call, _SIZE_SLOTS[of_numpy], "size") or argument(call, None, "shape")
            is_number = size and self.file.is_a(size, "builtins.int")
            shape = [size] if is_number else getattr(size, "elts", [])
            self.met_unit_axis |= any(getattr(last, "value", 0) == 1 for last in shape[-1:])
            return len(shape)
        operands = call.args
        if not of_numpy and not (self.file.name_of(call.func) or "").startswith(_CHAINERS):
            operands = [call.func.value, *operands] if isinstance(call.func, ast.Attribute) else []
        if not operands:
            return 0
        if of_numpy in ("array", "asarray") and isinstance(operands[0], ast.List):
            return 1
        if name in _REDUCTIONS:
            if getattr(argument(call, None, "keepdims"), "value", None) is True:
                return 1
            has_axis = len(operands) > 1 or argument(call, None, "axis")
            return self.of(operands[0]) - 1 if has_axis else 0
        return self.of(operands[0]) if name in _KEEPING_AXES else int(name in _GIVING_VECTORS)


def _selects(call: ast.expr) -> bool:
    """`where(condition)` gives a tuple of index arrays, `where(condition, a, b)` an array."""
    return isinstance(call, ast.Call) and len(call.args) < 2


def _key(node: ast.Subscript) -> str:
    return literal(node.slice) or ""


def _entries(file: File) -> dict[str, list[ast.expr]]:
    """What is stored under each literal key, as in an optimizer's `state['f'] = ..`."""
    entries: dict[str, list[ast.expr]] = {}
    for statement in file.nodes(ast.Assign):
        for target in statement.targets:
            if isinstance(target, ast.Subscript) and _key(target):
                entries.setdefault(_key(target), []).append(statement.value)
    return entries


def _arguments_for(name: ast.Name, file: File) -> list[ast.expr]:
    """What this file's calls pass for a parameter, if each of them says."""
    scope = file.scope(name).owner_of(name.id)
    function = file.facts.function(scope) if scope else None
    if not function or name.id not in function.positional:
        return []
    given = [
        argument_for(name.id, function, call)
        for call, home in file.project.ask(callers)[function.scope]
        if home is file and scope in file.facts.targets(call)
    ]
    return [each for each in given if each] if all(given) else []
