"""Keep the order of values of different types.

Python 2 put `None` first, then numbers, then the rest by the name of its type. Python 3 raises.
Where `sorted`, `sort`, `min`, `max` or a comparison is seen to get such a mix, or ranks a table of
options by value, `py2.comparable` gives the old order.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.values import union
from chainercompat.migration.queries.mixed_types import are_mixed, keys_of, sort_keys
from chainercompat.migration.queries.sorting import sorts_options_by_value
from chainercompat.migration.queries.surroundings import is_call_of, is_library_method
from chainercompat.migration.queries.syntax import is_none, keyword_arguments
from chainercompat.migration.queries.unset_values import is_unset_extreme, may_still_be_none
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Manual,
    Part,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import py2

rule = Rule(
    before="ranked = sorted([3, 'auto', None])",
    after="ranked = sorted([3, 'auto', None], key=py2.comparable)",
    applies=Applies.PYTHON2,
)

_MESSAGE = "Python 3 cannot order values of different types"
_COMPARABLE = py2("comparable")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


@rule.calls("builtins.sorted", "builtins.min", "builtins.max")
def check_function(call: Call, file: File) -> Results:
    node, key = call.node, _key(call.node)
    if len(node.args) == 1:
        is_mixed = are_mixed(sort_keys(node.args[0], key, file), file) or (
            isinstance(key, ast.Lambda) and sorts_options_by_value(node.args[0], key, file)
        )
    elif call.name == "builtins.sorted":  # The second is a comparison function.
        return
    else:
        starts_unset = any(
            is_none(each) or may_still_be_none(each, file) or is_unset_extreme(each, file)
            for each in node.args
        )
        candidates = union([file.values(each) - NONE.alone for each in node.args])
        is_mixed = (starts_unset and not key) or are_mixed(keys_of(candidates, key, file), file)
    if is_mixed:
        yield from _with_key(node, file)


@rule.attributes("sort")
def check_method(node: ast.Attribute, file: File) -> Results:
    if is_library_method(node, file) and file.is_a(node.value, "builtins.list"):
        call = file.parent(node)
        if not call.args and are_mixed(sort_keys(node.value, _key(call), file), file):
            yield from _with_key(call, file)


@rule.nodes(ast.Compare)
def check_comparison(node: ast.Compare, file: File) -> Results:
    operands = [node.left, *node.comparators]
    if not any(isinstance(each, _ORDERINGS) for each in node.ops):
        return
    if any(is_call_of(each, file, "chainercompat.py2.comparable") for each in operands):
        return
    # `none-comparison` says it more plainly of a variable.
    starts_unset = any(
        is_none(each) or (is_unset_extreme(each, file) and not may_still_be_none(each, file))
        for each in operands
    )
    if not starts_unset and not are_mixed(
        union([file.values(it) - NONE.alone for it in operands]), file
    ):
        return
    if all(isinstance(each, _ORDERINGS) for each in node.ops):
        yield Fix(node, _MESSAGE, *(Replace(it, call_of(_COMPARABLE, it)) for it in operands))
    else:
        yield Manual(node, f"{_MESSAGE}; split the chain, and test the type first")


def _key(call: ast.Call) -> ast.expr | None:
    key = keyword_arguments(call).get("key")
    return None if key is None or is_none(key) else key


def _with_key(call: ast.Call, file: File) -> Results:
    key, options = _key(call), keyword_arguments(call)
    if "cmp" in options or (key and file.name_of(key) == "chainercompat.py2.comparable"):
        return
    if any(keyword.arg is None for keyword in call.keywords):
        yield Manual(call, f"{_MESSAGE}; pass its key through `py2.comparable`")
    elif isinstance(key, ast.Lambda):
        yield Fix(call, _MESSAGE, Replace(key.body, call_of(_COMPARABLE, key.body)))
    elif key:
        code = Code("lambda item_: {}({}(item_))", _COMPARABLE, key)
        yield Fix(call, _MESSAGE, Replace(key, code))
    else:
        keywords: dict[str, Part] = {**options, "key": _COMPARABLE}
        yield Fix(call, _MESSAGE, Replace(call, call_of(call.func, *call.args, **keywords)))
