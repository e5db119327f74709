"""Keep `len` of a Variable the number of its elements.

From Chainer 2 it is the length of the first axis. A known Variable gets `.size`. What may be a
Variable or something else is told apart at run time.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE, NUMBERS, VARIABLES
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.queries.variable_uses import (
    is_applied_to_variables,
    looks_like_a_variable,
)
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule, shim

rule = Rule(
    before="n = len(F.flatten(x))",
    after="n = F.flatten(x).size",
)
rule.symptom("call", "`len` counted all elements in v1, not rows", within="__len__")

_MESSAGE = "`len` of a Variable was its `.size`, and is now the length of its first axis"


@rule.references("builtins.len")
def check(node: ast.expr, file: File) -> Results:
    call = file.parent(node)
    if not file.is_called(node):
        if is_applied_to_variables(node, file):
            yield Fix(node, _MESSAGE, Replace(node, shim("len_of")))
        return
    if len(call.args) != 1 or isinstance(measured := call.args[0], ast.Starred):
        return
    values = file.values(measured) - NUMBERS - NONE.alone
    if values and values <= VARIABLES:
        yield Fix(call, _MESSAGE, Replace(call, Code("{}.size", measured)))
    elif _only_tests_emptiness(call, file):
        return
    elif values & VARIABLES or (UNKNOWN in values and looks_like_a_variable(measured, file)):
        yield Fix(call, _MESSAGE, Replace(node, shim("len_of")))


def _only_tests_emptiness(call: ast.Call, file: File) -> bool:
    parent = file.parent(call)
    if isinstance(parent, ast.Compare):
        return all(is_constant(each, 0) for each in parent.comparators)
    return getattr(parent, "test", None) is call
