"""Say `dtype=object` for an array whose rows differ in length.

NumPy 1.24 no longer guesses it. Rows that are written out, and a model's weights, are fixed. For
rows that come from splitting text into words, or grow under a condition, only the data can tell,
so `v1.ragged_array` decides at run time.
"""

from chainercompat.migration.queries.ragged_rows import is_ragged, may_be_ragged
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="sentences = np.array([[1, 2, 3], [4]])",
    after="sentences = np.array([[1, 2, 3], [4]], dtype=object)",
    applies=Applies.ALWAYS,
)


@rule.calls("numpy.array", "numpy.asarray", "numpy.asanyarray")
def check(call: Call, file: File) -> Results:
    rows = argument(call.node, 0, "object")
    if not rows or argument(call.node, 1, "dtype") or call.is_opaque:
        return
    if is_ragged(rows, file):
        yield Fix(call.node, "ragged rows need `dtype=object`", call.set("dtype", "object"))
    elif may_be_ragged(rows, file):
        message = "if these rows differ in length, NumPy now needs `dtype=object`"
        if call.node.args and not call.node.keywords:
            yield Fix(call.node, message, Replace(call.node.func, shim("ragged_array")))
        else:
            yield Manual(call.node, message)


@rule.calls("numpy.save")
def check_saved(call: Call, file: File) -> Results:
    rows = argument(call.node, 1, "arr")
    if rows and is_ragged(rows, file):
        array = call_of(Ref("numpy.array"), rows, dtype="object")
        yield Fix(rows, "ragged rows need `dtype=object`", Replace(rows, array))
