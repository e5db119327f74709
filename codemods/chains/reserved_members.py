"""Rename a link's own member whose name later Chainer took.

`device` (6) and `update_enabled` (2) are read-only properties. A built-in link's `__call__` runs
`forward` (5), and `ChainList.add_link` runs `append` and `insert` (5). The new name ends in `_`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Class, Instance, Super
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.links import CHAIN_LIST, LINK
from chainercompat.migration.inference.values import UNKNOWN, Value
from chainercompat.migration.queries.links import literal_name
from chainercompat.migration.queries.objects import defines, stock_class
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import (
    Call,
    File,
    Files,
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
)

_SINCE = {"update_enabled": 2, "forward": 5, "append": 5, "insert": 5, "device": 6}
_NO_CHILD_NAMES = ("repeat", "count_params", "device", "update_enabled")


def _message(name: str) -> str:
    return f"later Chainer gives links a `{name}` of its own"


@rule.attributes(*_SINCE)
def check_use(node: ast.Attribute, file: File) -> Results:
    owners = file.project.ask(_owners)[node.attr]
    receivers = {_instance(value) for value in file.values(node.value)} - {NONE} if owners else ()
    is_own = [each in owners for each in receivers]
    if is_own and all(is_own):
        yield Fix(node, _message(node.attr), Rename(node, f"{node.attr}_"))
    elif any(is_own) or (UNKNOWN in receivers and node.attr in ("forward", "device")):
        yield Manual(node, f"{_message(node.attr)}; if this is the link's, write `{node.attr}_`")


@rule.calls("builtins.getattr", "builtins.hasattr", "builtins.setattr")
def check_use_by_name(call: Call, file: File) -> Results:
    for link, text in zip(call.node.args, call.node.args[1:2]):
        name = literal(text) or ""
        if name in _SINCE and file.values(link) <= file.project.ask(_owners)[name]:
            yield Fix(text, _message(name), Replace(text, Quoted(f"{name}_")))


@rule.nodes(ast.ClassDef)
def check_definitions(node: ast.ClassDef, file: File) -> Results:
    instances = {_instance(value) for value in file.values(node)}
    for member in node.body:
        target = member.targets[0] if isinstance(member, ast.Assign) else member
        name = getattr(target, "name", None) or getattr(target, "id", None)
        if name in _SINCE and instances & file.project.ask(_owners)[name]:
            if isinstance(target, ast.FunctionDef):
                yield Fix(member, _message(name), Rename(target, f"{name}_"))
            elif isinstance(target, ast.Name):
                yield Fix(member, _message(name), Replace(target, f"{name}_"))


@rule.calls("chainer.Chain", "chainer.Chain.add_link")
def check_child_names(call: Call, file: File) -> Results:
    for name in (literal_name(call.node), *call.arguments):
        if name in _NO_CHILD_NAMES and file.target >= 4:
            yield Manual(call.node, f"{_message(str(name))}; rename this child, in saved files too")


def _instance(value: Value) -> Value:
    if isinstance(value, Super):
        return value.cls.instance
    return value.instance if isinstance(value, Class) else value


def _owners(project: Files) -> dict[str, set[Value]]:
    """For each name, the links on which the project defines it, before or after the renaming."""
    links = [cls.instance for cls in project.facts.classes if cls.instance.is_a(LINK)]
    owners: dict[str, set[Value]] = {name: set() for name in _SINCE}
    for name in (name for name, since in _SINCE.items() if project.options.target >= since):
        spellings = (name, f"{name}_")
        found: set[Value] = {link for link in links if any(defines(link, s) for s in spellings)}
        for file in project:
            stores = [node for node in file.attributes(*spellings) if type(node.ctx) is ast.Store]
            found.update(value for node in stores for value in file.values(node.value))
        owners[name] = {link for link in found if _collides(link, name)}
    return owners


def _collides(link: Value, name: str) -> bool:
    if name == "forward":
        return stock_class(link).startswith("chainer.links") and _runs_stock_call(link)
    return link.is_a(CHAIN_LIST if name in ("append", "insert") else LINK)


def _runs_stock_call(link: Value) -> bool:
    ancestors = link.cls.ancestors if isinstance(link, Instance) else ()
    scopes = [each.scope for each in ancestors if isinstance(each, Class)]
    used = (node.attr for each in scopes for node in each.module.within(each.node, ast.Attribute))
    delegates = "__call__" in used
    return delegates or not defines(link, "__call__")
