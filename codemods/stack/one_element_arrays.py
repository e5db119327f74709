"""Take the number out of a one-element array with `.item()`.

Today's NumPy lets `float`, `int` and `math` read an array only if it has no axes. The same holds
for assigning an array to one element of another. A layer's output has axes, even for a batch of
one. So a Variable's array gets `.item()` unless the project shows that it has no axes, as with the
result of a loss function.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.containers import Collection, Mapping
from chainercompat.migration.inference.kinds import NUMBERS
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.queries.ranks import may_be_row_of_one, may_have_axes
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

rule = Rule(
    before="action = int(np.random.choice(4, 1))",
    after="action = int(np.random.choice(4, 1).item())",
    applies=Applies.ALWAYS,
)


@rule.calls("builtins.float", "builtins.int", "math.exp", "math.log", "math.sqrt", "math.isnan")
def check(call: Call, file: File) -> Results:
    for array in call.node.args[:1]:
        # `int(t.data[i])` reads a vector of labels.
        if may_have_axes(array, file, counts_rows=call.name != "builtins.int"):
            message = "an array with axes no longer converts to a number"
            yield Fix(array, message, Replace(array, Code("{}.item()", array)))


@rule.nodes(ast.Assign)
def check_element(node: ast.Assign, file: File) -> Results:
    target = node.targets[0]
    if not isinstance(target, ast.Subscript) or len(node.targets) > 1:
        return
    keys = getattr(target.slice, "elts", [target.slice])
    if any(isinstance(key, ast.Slice) for key in keys) or file.values(node.value) <= NUMBERS:
        return
    is_element = array_type(target.value, file).min_rank == len(keys)
    is_array = not any(isinstance(it, (Collection, Mapping)) for it in file.values(target.value))
    if is_array and is_element and may_be_row_of_one(node.value, file, guesses=len(keys) > 1):
        # Unlike `item`, this is right for an index that selects several elements too.
        number = call_of(Ref("numpy.squeeze"), node.value)
        yield Fix(node, "an element no longer takes an array", Replace(node.value, number))
