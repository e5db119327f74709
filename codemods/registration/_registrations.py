"""Turns one registering statement into the assignments that say the same."""

from __future__ import annotations

import ast
import keyword
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chainercompat.migration.queries.function_sets import FUNCTION_SET
from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.queries.members import opens_init_scope
from chainercompat.migration.queries.places import spelled_alike
from chainercompat.migration.queries.syntax import literal, method_name, root_of
from chainercompat.migration.rules import Call, Code, File, Line, Part

from ._comments import has_hidden_comment, with_comments
from ._parameters import parameter_of_add_param, parameter_of_keyword

if TYPE_CHECKING:
    from typing_extensions import TypeGuard

CONSTRUCTORS = ("chainer.Chain", "chainer.Link", FUNCTION_SET)


@dataclass
class Registration:
    statement: ast.stmt
    owner: str  # As source.
    lines: list[Line | Part]
    opens_scope: bool


def init_scope_of(owner: str) -> Code:
    return Code("{}.init_scope()", owner)


def registration_of(call: Call, file: File) -> Registration | None:
    statement = file.parent(call.node)
    if call.name in CONSTRUCTORS:
        return _of_constructor(call, statement, file)
    name, owner = literal(call.get("name")), call.receiver
    value = call.get("link") or parameter_of_add_param(call, file)
    if not (isinstance(statement, ast.Expr) and _is_name(name) and _is_dotted(owner) and value):
        return None
    comments = file.source.of(statement).count("#")
    if comments > (file.source.of(call["link"]).count("#") if "link" in call else 0):
        return None
    assignment = Code(f"{{}}.{name} = {{}}", owner, value)
    return Registration(statement, ast.unparse(owner), [assignment], opens_scope=False)


def _of_constructor(call: Call, statement: ast.stmt, file: File) -> Registration | None:
    node, owner = call.node, _constructed(call, statement, file)
    if not owner or not node.keywords or len(node.args) > call.takes_self:
        return None
    body = []
    for each in node.keywords:
        is_chain = call.name != "chainer.Link"
        value = each.value if is_chain else parameter_of_keyword(each.value, file)
        if not value or not _is_name(each.arg) or has_hidden_comment(each, file.source):
            return None
        body.append(Line(Code("{}.{} = {}", owner, each, value), depth=1))
    empty = Code("{}({})" if node.args else "{}()", node.func, *node.args)
    first = Code("{} = {}", owner, empty) if isinstance(statement, ast.Assign) else empty
    scope = Line(Code("with {}:", init_scope_of(owner)))
    lines: list[Line | Part] = [first, *with_comments(node, scope, body, file.source)]
    return Registration(statement, owner, lines, opens_scope=True)


def _constructed(call: Call, statement: ast.stmt, file: File) -> str | None:
    """The name of the link, if it has one while its arguments are evaluated."""
    if isinstance(statement, ast.Assign):
        target, scope = statement.targets[0], file.scope(statement)
        if len(statement.targets) > 1 or not _is_dotted(target) or scope.is_class:
            return None
        # A bare Chain among another's links reads best as it is.
        if opens_init_scope(file.parent(statement)):
            return None
        return None if spelled_alike(target, call.node, file) else ast.unparse(target)
    if method_name(call.node) != "__init__":
        return None
    if call.takes_self:
        return ast.unparse(call["self"]) if _is_dotted(call.get("self")) else None
    return receiver_at(statement, file)


def _is_name(name: object) -> TypeGuard[str]:
    """A leading double underscore would be mangled."""
    is_identifier = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
    return is_identifier and not str(name).startswith("__")


def _is_dotted(node: ast.AST | None) -> TypeGuard[ast.expr]:
    return isinstance(node, ast.expr) and isinstance(root_of(node), ast.Name)
