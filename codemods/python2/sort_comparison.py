"""Turn the comparison function of `sort` and `sorted` into a key.

Python 3 takes no `cmp` argument.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.surroundings import is_library_method
from chainercompat.migration.queries.syntax import keyword_arguments
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Part,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="ranked = sorted([2, 1], cmp=lambda a, b: b - a)",
    after="ranked = sorted([2, 1], key=functools.cmp_to_key(lambda a, b: b - a))",
    applies=Applies.PYTHON2,
)


@rule.calls("builtins.sorted")
def check_sorted(call: Call, file: File) -> Results:
    yield from _with_key(call.node, call.node.args[:1], call.node.args[1:])


@rule.attributes("sort")
def check_sort(node: ast.Attribute, file: File) -> Results:
    if is_library_method(node, file):
        call = file.parent(node)
        # An array's `sort` takes an axis there, and a data frame's a column.
        is_function = call.args and any(
            each.targets(file.facts.flow) - {None} for each in file.values(call.args[0])
        )
        if not call.args or is_function or file.is_a(node.value, "builtins.list"):
            yield from _with_key(call, [], call.args)


def _with_key(call: ast.Call, items: list[ast.expr], given: list[ast.expr]) -> Results:
    options: dict[str, Part] = dict(zip(("cmp", "key", "reverse"), given))
    options |= keyword_arguments(call)
    compare = options.pop("cmp", None)
    if compare is None or any(isinstance(each, ast.Starred) for each in call.args):
        return
    if not isinstance(compare, ast.Constant):
        key = call_of(Ref("functools.cmp_to_key"), compare)
        if "key" in options:
            key = Code("lambda item_: {}({}(item_))", key, options.pop("key"))
        options = {"key": key, **options}
    code = call_of(call.func, *items, **options)
    yield Fix(call, "sorting takes no `cmp` in Python 3", Replace(call, code))
