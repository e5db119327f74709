"""Say `dtype=object` for an array whose rows differ in length.

NumPy 1.24 no longer guesses it. Rows that are written out, and a model's weights, are fixed. Rows
that come from splitting text into words are reported, since only the data can tell.
"""

import ast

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
)

from ._names import argument, last_name
from ._origins import ingredients
from ._ragged import is_ragged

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
    elif _are_sentences(rows, file):
        yield Manual(call.node, "if these rows differ in length, NumPy now needs `dtype=object`")


@rule.calls("numpy.save")
def check_saved(call: Call, file: File) -> Results:
    rows = argument(call.node, 1, "arr")
    if rows and is_ragged(rows, file):
        array = call_of(Ref("numpy.array"), rows, dtype="object")
        yield Fix(rows, "ragged rows need `dtype=object`", Replace(rows, array))


def _are_sentences(rows: ast.expr, file: File) -> bool:
    if not file.is_a(rows, "builtins.list"):
        return False
    items = file.facts.elements(file.values(rows))
    if not all(item.is_a("builtins.list", "numpy.ndarray") for item in items):
        return False
    parts = list(ingredients(rows, file))
    # Parsed numbers make a table, and sliced or padded rows have one length.
    is_regular = any(isinstance(p, (ast.Slice, ast.Mult)) or last_name(p) == "float" for p in parts)
    calls = (part for part in parts if isinstance(part, ast.Call))
    return not is_regular and any(last_name(c.func) == "split" and not c.args for c in calls)
