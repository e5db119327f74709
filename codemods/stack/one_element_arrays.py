"""Take the number out of a one-element array with `.item()`.

Today's NumPy lets `float`, `int` and `math` read only arrays that have no axes. A loss has none and
is left alone; the output of a layer has some, even for a batch of one.
"""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.kinds import MATRIX, NUMBERS, VARIABLES
from chainercompat.migration.rules import Applies, Call, Code, File, Fix, Replace, Results, Rule

from ._names import argument, last_name, numpy_name
from ._origins import origins

rule = Rule(
    before="action = int(np.random.choice(4, 1))",
    after="action = int(np.random.choice(4, 1).item())",
    applies=Applies.ALWAYS,
)

_WITHOUT_ITEM = NUMBERS | VARIABLES
_REDUCTIONS = ("argmax", "argmin", "max", "min", "sum", "mean")
_KEEPING_AXES = {"to_cpu", "to_gpu", "asnumpy", "get", "copy", "astype", "array", "asarray"}
_KEEPING_AXES |= {"abs", "exp", "log", "sqrt", "tanh", "sigmoid", "softmax"}
_GIVING_VECTORS = ("ravel", "flatten", "flatnonzero", "argwhere", "select_item", "batch_matmul")
_SIZE_SLOTS = {"random.choice": 1, "random.random": 0, "random.rand": 0, "random.randn": 0}
_SIZE_SLOTS |= {f"random.{name}": 2 for name in ("randint", "uniform", "normal", "binomial")}
_SIZE_SLOTS |= {"zeros": 0, "ones": 0}


@rule.calls("builtins.float", "builtins.int", "math.exp", "math.log", "math.sqrt", "math.isnan")
def check(call: Call, file: File) -> Results:
    for array in call.node.args[:1]:
        if file.values(array).isdisjoint(_WITHOUT_ITEM) and _Axes(file).of(array) > 0:
            message = "an array with axes no longer converts to a number"
            yield Fix(array, message, Replace(array, Code("{}.item()", array)))


class _Axes:
    """Counts the axes that an array or Variable is known to have: 0 or less when none are."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.counts: dict[ast.AST, int] = {}

    def of(self, node: ast.expr) -> int:
        if MATRIX in self.file.values(node):
            return 2
        if last_name(node) in ("data", "array", "grad") and isinstance(node, ast.Attribute):
            return self.of(node.value)
        found = origins(node, self.file)
        for origin in found:
            if origin not in self.counts:
                self.counts[origin] = 0  # For `x = x + 1`.
                self.counts[origin] = self._count(origin)
        return min((self.counts[origin] for origin in found), default=0)

    def _count(self, node: ast.AST) -> int:
        if isinstance(node, ast.Attribute):
            return 1 if node.attr in ("W", "b") and self.file.is_variable(node) else self.of(node)
        if isinstance(node, ast.Subscript):
            if last_name(getattr(node.value, "func", None)) in ("where", "nonzero"):
                return int(self.file.is_a(node.slice, "builtins.int") and _selects(node.value))
            keys = getattr(node.slice, "elts", [node.slice])
            return self.of(node.value) - sum(not isinstance(key, ast.Slice) for key in keys)
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            return max(self.of(node.left), self.of(node.right))
        return self._of_call(node) if isinstance(node, ast.Call) else 0

    def _of_call(self, call: ast.Call) -> int:
        name, of_numpy = last_name(call.func), numpy_name(call.func, self.file)
        if of_numpy in _SIZE_SLOTS:
            size = argument(call, _SIZE_SLOTS[of_numpy], "size") or call
            return int(self.file.is_a(size, "builtins.int") or bool(getattr(size, "elts", None)))
        operands = call.args
        if not of_numpy and not (self.file.name_of(call.func) or "").startswith("chainer."):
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
