"""Follow the private attributes of a link that programs used.

`_children` and `_params` were lists and are sets from Chainer 2. `_cpu` is gone from 6.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.links import CHAIN_LIST, LINK
from chainercompat.migration.queries.member_order import names_need_order
from chainercompat.migration.queries.members import NAME_LISTS, is_name_set, puts_back_children
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import (
    Code,
    File,
    Fix,
    Manual,
    Ref,
    Rename,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        model = chainer.Chain(a=L.Linear(3, 3), b=L.Linear(3, 2))
        last = model._children[-1]
    """,
    after="""
        model = chainer.Chain(a=L.Linear(3, 3), b=L.Linear(3, 2))
        last = v1.registered_children(model)[-1]
    """,
    changed_in=[2, 6],
)

_SET_METHOD = {"append": "add", "extend": "update"}
_AS_LIST = shim("with_child_list")
_REORDERING = ("insert", "pop", "reverse", "sort")


@rule.only(2)
@rule.attributes(*NAME_LISTS)
def check_names(names: ast.Attribute, file: File) -> Results:
    if not is_name_set(names, file):
        return
    parent = file.parent(names)
    method = getattr(parent, "attr", "")
    change = f"`{names.attr}` is now a set"
    is_sure = file.is_a(names.value, LINK)
    may_be_list = names.attr == "_children" and file.may_be_a(names.value, CHAIN_LIST)
    if is_call_of(names.value, file, _AS_LIST.path):
        return
    if method in _SET_METHOD and names.attr == "_children" and file.project.ask(puts_back_children):
        message = f"{change}, which cannot hold a name twice or move it to the end"
        if not file.plain:
            yield Fix(names, message, Replace(names.value, call_of(_AS_LIST, names.value)))
        elif is_sure and not may_be_list:
            yield Manual(names, message, Rename(parent, _SET_METHOD[method]))
        else:
            yield Manual(names, message)
    elif method in _SET_METHOD and is_sure and not may_be_list:
        yield Fix(parent, change, Rename(parent, _SET_METHOD[method]))
    elif method in (*_SET_METHOD, *_REORDERING) or _is_item_changed(parent):
        yield Manual(names, f"on a link, {change}: edit it with `add` and `remove`")
    elif isinstance(parent, ast.Assign) and names in parent.targets:
        if is_sure and not may_be_list and not is_call_of(parent.value, file, "builtins.set"):
            as_set = call_of(Ref("builtins.set"), parent.value)
            yield Fix(names, change, Replace(parent.value, as_set))
    elif names_need_order(names, file):
        listed = call_of(shim(NAME_LISTS[names.attr]), names.value)
        yield Fix(names, f"{change}, and the order matters here", Replace(names, listed))


def _is_item_changed(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)


@rule.attributes("_cpu")
def check_cpu(node: ast.Attribute, file: File) -> Results:
    if file.crosses(6) and isinstance(node.ctx, ast.Load) and file.may_be_a(node.value, LINK):
        on_cpu = Code("{}.xp is {}", node.value, Ref("numpy"))
        yield Fix(node, "`_cpu` is gone", Replace(node, on_cpu))
