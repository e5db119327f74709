"""Take the number out of a one-element array with `.item()`.

Today's NumPy lets `float`, `int` and `math` read only arrays that have no axes, and stores only
those in a single element. The output of a layer has some, even for a batch of one. A Variable of
unknown shape is taken to have some too, unless it is a loss: by its origin, its name or a call of
its `backward`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NUMBERS, VARIABLES
from chainercompat.migration.queries.syntax import argument, called_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._axes import Axes
from ._origins import ingredients
from ._outputs import may_have_axes

rule = Rule(
    before="action = int(np.random.choice(4, 1))",
    after="action = int(np.random.choice(4, 1).item())",
    applies=Applies.ALWAYS,
)

_WITHOUT_ITEM = NUMBERS | VARIABLES
_GIVING_NUMBERS = ("squeeze", "item", "max", "min", "sum", "mean", "dot", "norm")


@rule.calls("builtins.float", "builtins.int", "math.exp", "math.log", "math.sqrt", "math.isnan")
def check(call: Call, file: File) -> Results:
    for array in call.node.args[:1]:
        is_array = file.values(array).isdisjoint(_WITHOUT_ITEM)
        # `int(t.data[i])` reads a vector of labels.
        in_row = call.name != "builtins.int"
        if may_have_axes(array, file, in_row) or (is_array and Axes(file).of(array) > 0):
            message = "an array with axes no longer converts to a number"
            yield Fix(array, message, Replace(array, Code("{}.item()", array)))


@rule.nodes(ast.Assign)
def check_element(node: ast.Assign, file: File) -> Results:
    target = node.targets[0]
    if not isinstance(target, ast.Subscript) or len(node.targets) > 1:
        return
    keys, value = getattr(target.slice, "elts", [target.slice]), Axes(file)
    if any(isinstance(key, ast.Slice) for key in keys):
        return
    axes = value.of(node.value)
    is_row = axes == 1 and value.met_unit_axis
    if axes <= 0 and len(keys) > 1 and file.ask(_makes_columns):
        is_row = _may_hold_row(node.value, file)
    if is_row and Axes(file).of(target.value) == len(keys):
        # Unlike `item`, this is right for an index that selects several elements too.
        number = call_of(Ref("numpy.squeeze"), node.value)
        yield Fix(node, "an element no longer takes an array", Replace(node.value, number))


def _may_hold_row(value: ast.expr, file: File) -> bool:
    """Whether `array[i]` goes into it, of an array whose axes are not known."""
    if file.values(value) <= NUMBERS or called_name(value) in _GIVING_NUMBERS:
        return False
    items = (part for part in ingredients(value, file) if isinstance(part, ast.Subscript))
    rows = (item for item in items if isinstance(item.slice, ast.Name))
    return any(Axes(file).of(row) < 0 for row in rows)


def _makes_columns(file: File) -> bool:
    """Arrays of shape `(n, 1)`, such as the rewards of a replay memory."""
    calls = file.calls("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.ndarray")
    shapes = [getattr(argument(call.node, 0, "shape"), "elts", []) for call in calls]
    return any(len(shape) == 2 and getattr(shape[1], "value", None) == 1 for shape in shapes)
