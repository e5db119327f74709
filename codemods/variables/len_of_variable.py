"""Keep `len` of a Variable the number of its elements.

From Chainer 2 it is the length of the first axis. A known Variable gets `.size`. What may be a
Variable or something else is told apart at run time.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import NONE, NUMBERS, VARIABLES
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.places import occurrences
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule, shim

rule = Rule(
    before="n = len(F.flatten(x))",
    after="n = F.flatten(x).size",
)
rule.symptom("call", "`len` counted all elements in v1, not rows", within="__len__")

_MESSAGE = "`len` of a Variable was its `.size`, and is now the length of its first axis"
_TAKE_SEQUENCES = ("concat", "stack", "_sequence")
_LINKS_OF_ONE_VARIABLE = [
    name
    for name in api.release(1).subclasses("chainer.Link")
    if name.startswith("chainer.links.") and "NStep" not in name
]
_VARIABLE_ATTRIBUTES = frozenset({"data", "array", "grad", "shape", "ndim", "size", "dtype"})


@rule.references("builtins.len")
def check(node: ast.expr, file: File) -> Results:
    call = file.parent(node)
    if not file.is_called(node):
        if _is_applied_to_variables(node, file):
            yield Fix(node, _MESSAGE, Replace(node, shim("len_of")))
        return
    if len(call.args) != 1 or isinstance(measured := call.args[0], ast.Starred):
        return
    values = file.values(measured) - NUMBERS - NONE.alone
    if values and values <= VARIABLES:
        yield Fix(call, _MESSAGE, Replace(call, Code("{}.size", measured)))
    elif _only_tests_emptiness(call, file):
        return
    elif values & VARIABLES or (UNKNOWN in values and _looks_like_a_variable(measured, file)):
        yield Fix(call, _MESSAGE, Replace(node, shim("len_of")))


def _is_applied_to_variables(node: ast.expr, file: File) -> bool:
    """As in `map(len, xs)` and `sorted(xs, key=len)`."""
    call = next((each for each in file.ancestors(node) if isinstance(each, ast.Call)), None)
    if call is None:
        return False
    groups = [*call.args, *([call.func.value] if isinstance(call.func, ast.Attribute) else [])]
    return any(VARIABLES & file.facts.elements(file.values(group)) for group in groups)


def _only_tests_emptiness(call: ast.Call, file: File) -> bool:
    parent = file.parent(call)
    if isinstance(parent, ast.Compare):
        return [ast.unparse(each) for each in parent.comparators] == ["0"]
    return getattr(parent, "test", None) is call


def _looks_like_a_variable(node: ast.expr, file: File) -> bool:
    """For what the analysis lost track of: is it used as a Variable, or given to a link?"""
    scope = file.scope(node)
    function = file.facts.function(scope)
    uses = [each for each in occurrences(node, file) if each is not node]
    if any(_is_used_as_variable(use, file) for use in uses):
        return True
    is_link_method = is_method_of(scope, file, "chainer.Link")
    is_parameter = function and isinstance(node, ast.Name) and node.id in function.named
    return bool(is_link_method and is_parameter) and not any(
        _is_used_as_container(use, file) for use in uses
    )


def _is_used_as_variable(use: ast.expr, file: File) -> bool:
    parent = file.parent(use)
    if isinstance(parent, ast.Attribute):
        return parent.attr in ("data", "array", "grad", "backward", "volatile", "creator")
    if isinstance(parent, ast.BinOp):
        return not VARIABLES.isdisjoint(file.values(parent)) or _is_used_as_variable(parent, file)
    if not isinstance(parent, ast.Call) or use not in parent.args:
        return False
    callee = file.name_of(parent.func) or ""
    if callee.endswith(("Variable", *_TAKE_SEQUENCES)):
        return False
    is_function = api.stock_name(callee).startswith("chainer.functions.")
    return is_function or file.is_a(parent.func, *_LINKS_OF_ONE_VARIABLE)


def _is_used_as_container(use: ast.expr, file: File) -> bool:
    parent = file.parent(use)
    if isinstance(parent, ast.Attribute):
        return parent.attr not in _VARIABLE_ATTRIBUTES
    is_iterated = getattr(parent, "iter", None) is use
    callee = file.name_of(parent.func) if isinstance(parent, ast.Call) else None
    is_consumed = (callee or "").endswith(
        (".zip", ".enumerate", ".Variable", "array", *_TAKE_SEQUENCES)
    )
    return is_iterated or is_consumed or isinstance(parent, ast.Subscript)
