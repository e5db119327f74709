"""Keep a running total of losses in float64.

Before NumPy 2, a Python number plus a float32 scalar was float64. Now the sum stays float32, and
after some ten thousand terms it is wrong in the fourth digit. A sum that is seen to be short is
left.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.array_calls import is_builtin_sum
from chainercompat.migration.queries.syntax import has_spread
from chainercompat.migration.queries.totals import float32_total_starts, may_be_long_float32_series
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

rule = Rule(
    before="""
        total = 0
        for x, t in batches:
            total += F.softmax_cross_entropy(x, t).data
    """,
    after="""
        total = np.float64(0)
        for x, t in batches:
            total += F.softmax_cross_entropy(x, t).data
    """,
    applies=Applies.ALWAYS,
)
rule.symptom("printed", "since NumPy 2 a sum of float32 scalars stays float32, and drifts")

_MESSAGE = "since NumPy 2 this sum would stay float32"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    starts = file.project.ask(float32_total_starts)
    for node in filter(starts.__contains__, file.nodes(ast.Constant)) if starts else ():
        yield Fix(node, _MESSAGE, Replace(node, call_of(Ref("numpy.float64"), node)))


@rule.calls("builtins.sum", "numpy.sum")
def check_sum(call: Call, file: File) -> Results:
    node = call.node
    is_plain = len(node.args) == 1 and not node.keywords and not has_spread(node)
    if is_plain and is_builtin_sum(node, file) and may_be_long_float32_series(node.args[0], file):
        as_floats = call_of(Ref("builtins.map"), Ref("numpy.float64"), node.args[0])
        yield Fix(node, _MESSAGE, Replace(node.args[0], as_floats))
