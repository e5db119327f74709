"""Tells NumPy's 64-bit scalars, such as `np.sqrt(2)`, from Python numbers and from arrays."""

from __future__ import annotations

import ast
from typing import NamedTuple

from chainercompat.migration.inference.kinds import FLOAT, FLOAT_ARRAY, NUMBERS, SHAPE
from chainercompat.migration.queries.syntax import argument, called_name
from chainercompat.migration.rules import File

from ._names import numpy_name
from ._origins import origins

_TO_FLOAT = {"sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh"}
_TO_FLOAT |= {"floor", "ceil", "float64", "deg2rad", "radians"}
_LIKE_ARGUMENTS = {"power", "square", "abs", "maximum", "minimum", "clip", "sign", "int64"}
_REDUCTIONS = {"prod", "product", "sum", "max", "min", "mean", "std", "count_nonzero"}


class Scalar(NamedTuple):
    is_numpy: bool
    is_float: bool


class Scalars:
    def __init__(self, file: File) -> None:
        self._file = file
        self._known: dict[ast.AST, Scalar | None] = {}

    def of(self, node: ast.expr) -> Scalar | None:
        """None unless it is sure to be one number."""
        values = self._file.values(node)
        if values <= NUMBERS:
            return Scalar(False, FLOAT in values)
        return _joined([self._of_origin(origin) for origin in origins(node, self._file)])

    def _of_origin(self, node: ast.AST) -> Scalar | None:
        if node not in self._known:
            self._known[node] = None  # For `x = x + 1`.
            self._known[node] = self._work_out(node)
        return self._known[node]

    def _work_out(self, node: ast.AST) -> Scalar | None:
        if isinstance(node, (ast.For, ast.comprehension)):
            return self._element_of(node.iter)
        if isinstance(node, ast.Subscript) and self._file.is_a(node.slice, "builtins.int"):
            return self._element_of(node.value)
        if isinstance(node, ast.UnaryOp):
            return self.of(node.operand)
        if isinstance(node, ast.BinOp):
            divides = isinstance(node.op, ast.Div) and not self._file.module.floors_division
            return _joined([self.of(node.left), self.of(node.right), Scalar(False, divides)])
        if isinstance(node, ast.Call):
            return self._of_call(node)
        return self.of(node) if isinstance(node, ast.Constant) else None

    def _element_of(self, sequence: ast.expr) -> Scalar | None:
        for origin in (found := origins(sequence, self._file)):
            if not isinstance(origin, ast.Call) or argument(origin, None, "dtype"):
                return None
            if numpy_name(origin.func, self._file) not in ("linspace", "logspace", "arange"):
                return None
        is_counted = all(called_name(origin) == "arange" for origin in found)
        return Scalar(True, not is_counted or FLOAT_ARRAY in self._file.values(sequence))

    def _of_call(self, call: ast.Call) -> Scalar | None:
        name = numpy_name(call.func, self._file)
        if call.keywords:
            return None
        if name in _TO_FLOAT or name in _LIKE_ARGUMENTS:
            return _joined([*map(self.of, call.args), Scalar(True, name in _TO_FLOAT)])
        if name in _REDUCTIONS and len(call.args) == 1:
            return self._reduced(call.args[0], name)
        if isinstance(call.func, ast.Attribute) and call.func.attr in _REDUCTIONS and not call.args:
            return self._reduced(call.func.value, call.func.attr)
        if self._file.name_of(call.func) in ("builtins.max", "builtins.min") and call.args[1:]:
            return _joined(list(map(self.of, call.args)))
        return None

    def _reduced(self, array: ast.expr, reduction: str) -> Scalar | None:
        """A float32 array reduces to float32; masks, shapes and lists of numbers to 64 bits."""
        values = self._file.values(array)
        is_mask = all(isinstance(origin, ast.Compare) for origin in origins(array, self._file))
        is_list = all(v is SHAPE or v.is_a("builtins.list", "builtins.tuple") for v in values)
        items = self._file.facts.elements(values) if is_list else values
        if is_mask or reduction == "count_nonzero" or (is_list and items <= NUMBERS):
            return Scalar(True, reduction in ("mean", "std") or FLOAT in items)
        return None


def _joined(scalars: list[Scalar | None]) -> Scalar | None:
    known = [scalar for scalar in scalars if scalar]
    if not known or len(known) < len(scalars):
        return None
    return Scalar(any(s.is_numpy for s in known), any(s.is_float for s in known))
