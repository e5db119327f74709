"""Say `dtype=object` for an array whose rows differ in length.

NumPy 1.24 no longer guesses it. Rows that are written out, and a model's weights, are fixed. For
rows that come from splitting text into words, or grow under a condition, only the data can tell,
so `v1.ragged_array` decides at run time.
"""

import ast

from chainercompat.migration.inference.values import Values, union
from chainercompat.migration.queries.syntax import argument, last_name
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
    elif _are_sentences(rows, file) or _grow_unevenly(rows, file):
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


def _are_sentences(rows: ast.expr, file: File) -> bool:
    if not file.is_a(rows, "builtins.list") or not file.attributes("split"):
        return False
    items = file.facts.elements(file.values(rows))
    if not all(item.is_a("builtins.list", "numpy.ndarray") for item in items):
        return False
    parts = list(ingredients(rows, file))
    # Parsed numbers make a table, and sliced or padded rows have one length.
    is_regular = any(isinstance(p, (ast.Slice, ast.Mult)) or last_name(p) == "float" for p in parts)
    calls = (part for part in parts if isinstance(part, ast.Call))
    return not is_regular and any(last_name(c.func) == "split" and not c.args for c in calls)


def _grow_unevenly(rows: ast.expr, file: File) -> bool:
    items = file.facts.elements(file.values(rows))
    return file.is_a(rows, "builtins.list") and items <= file.ask(_grown_under_conditions)


def _grown_under_conditions(file: File) -> Values:
    """The lists that a loop appends to at only some of its turns, or for as long as it takes."""
    methods = (method for method in file.attributes("append") if _is_conditional(method, file))
    lists = union([file.values(method.value) for method in methods])
    return frozenset(value for value in lists if value.is_a("builtins.list"))


def _is_conditional(node: ast.AST, file: File) -> bool:
    blocks = [
        type(it) for it in file.ancestors(node) if isinstance(it, (ast.If, ast.For, ast.While))
    ]
    return blocks[:1] == [ast.While] or (blocks[:1] == [ast.If] and set(blocks) != {ast.If})
