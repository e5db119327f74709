"""Rename a link's own member whose name later Chainer took.

`update_enabled` is a read-only property from Chainer 2, and `device` from 6. From 2, `add_link` and
`add_param` call `init_scope`. From 5, a built-in link's `__call__` calls `forward`, and
`ChainList.add_link` calls `append` and `insert`. A member of the project's own with such a name
gets `_` added to it.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.values import UNKNOWN, Value
from chainercompat.migration.queries.links import literal_name
from chainercompat.migration.queries.members import RESERVED_SINCE, owners_of_reserved
from chainercompat.migration.queries.objects import instance_of
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import (
    Call,
    File,
    Fix,
    Manual,
    Quoted,
    Rename,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="""
        model = L.Linear(3, 2)
        model.device = -1
    """,
    after="""
        model = L.Linear(3, 2)
        model.device_ = -1
    """,
    changed_in=[2, 4, 5, 6],
)

_NO_CHILD_NAMES = {"repeat": 4, "count_params": 4, "device": 6, "update_enabled": 2}


def _owners(name: str, file: File) -> set[Value]:
    is_taken = file.crosses(RESERVED_SINCE[name])
    return file.project.ask(owners_of_reserved)[name] if is_taken else set()


def _message(name: str) -> str:
    return f"later Chainer gives links a `{name}` of its own"


@rule.attributes(*RESERVED_SINCE)
def check_use(node: ast.Attribute, file: File) -> Results:
    owners = _owners(node.attr, file)
    receivers = {instance_of(value) for value in file.values(node.value)} - {NONE} if owners else ()
    is_own = [each in owners for each in receivers]
    if is_own and all(is_own):
        yield Fix(node, _message(node.attr), Rename(node, f"{node.attr}_"))
    elif any(is_own) or (UNKNOWN in receivers and node.attr in ("forward", "device")):
        yield Manual(node, f"{_message(node.attr)}; if this is the link's, write `{node.attr}_`")


@rule.calls("builtins.getattr", "builtins.hasattr", "builtins.setattr")
def check_use_by_name(call: Call, file: File) -> Results:
    for link, text in zip(call.node.args, call.node.args[1:2]):
        name = literal(text) or ""
        if name in RESERVED_SINCE and file.values(link) <= _owners(name, file):
            yield Fix(text, _message(name), Replace(text, Quoted(f"{name}_")))


@rule.nodes(ast.ClassDef)
def check_definitions(node: ast.ClassDef, file: File) -> Results:
    instances = {instance_of(value) for value in file.values(node)}
    for member in node.body:
        target = member.targets[0] if isinstance(member, ast.Assign) else member
        name = getattr(target, "name", None) or getattr(target, "id", None)
        if name in RESERVED_SINCE and instances & _owners(name, file):
            if isinstance(target, ast.FunctionDef):
                yield Fix(member, _message(name), Rename(target, f"{name}_"))
            elif isinstance(target, ast.Name):
                yield Fix(member, _message(name), Replace(target, f"{name}_"))


@rule.calls("chainer.Chain", "chainer.Chain.add_link")
def check_child_names(call: Call, file: File) -> Results:
    for name in (literal_name(call.node), *call.arguments):
        if name in _NO_CHILD_NAMES and file.target >= 4 and file.crosses(_NO_CHILD_NAMES[name]):
            yield Manual(call.node, f"{_message(str(name))}; rename this child, in saved files too")
