"""Take the number out of a one-element array with `.item()`.

Today's NumPy lets `float`, `int` and `math` read only arrays that have no axes, and stores only
those in a single element. A loss has none and is left alone; the output of a layer has some, even
for a batch of one.
"""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.kinds import NUMBERS, VARIABLES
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

rule = Rule(
    before="action = int(np.random.choice(4, 1))",
    after="action = int(np.random.choice(4, 1).item())",
    applies=Applies.ALWAYS,
)

_WITHOUT_ITEM = NUMBERS | VARIABLES


@rule.calls("builtins.float", "builtins.int", "math.exp", "math.log", "math.sqrt", "math.isnan")
def check(call: Call, file: File) -> Results:
    for array in call.node.args[:1]:
        if file.values(array).isdisjoint(_WITHOUT_ITEM) and Axes(file).of(array) > 0:
            message = "an array with axes no longer converts to a number"
            yield Fix(array, message, Replace(array, Code("{}.item()", array)))


@rule.nodes(ast.Assign)
def check_element(node: ast.Assign, file: File) -> Results:
    target = node.targets[0]
    if not isinstance(target, ast.Subscript) or len(node.targets) > 1:
        return
    keys, value = getattr(target.slice, "elts", [target.slice]), Axes(file)
    if any(isinstance(key, ast.Slice) for key in keys) or value.of(node.value) != 1:
        return
    if value.met_unit_axis and Axes(file).of(target.value) == len(keys):
        # Unlike `item`, this is right for an index that selects several elements too.
        number = call_of(Ref("numpy.squeeze"), node.value)
        yield Fix(node, "an element no longer takes an array", Replace(node.value, number))
