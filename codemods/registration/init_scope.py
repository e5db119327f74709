"""Register links and parameters by assignment under `init_scope`.

Chainer 2 deprecated `Chain(l1=..)`, `Link(W=shape)`, `add_link` and `add_param`. The order of
construction, and so the seeded weights, stay the same. What an assignment cannot say, such as a
name built at run time or `**links`, is kept: it still works.
"""

from __future__ import annotations

import ast
import keyword
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Fix,
    Line,
    Part,
    ReplaceStatement,
    Results,
    Rule,
    Wrap,
)
from chainercompat.migration.rules.functions import receiver_at
from chainercompat.migration.rules.nodes import literal, method_name
from chainercompat.migration.rules.variables import spelled_alike

from ..chains._function_sets import FUNCTION_SET, becomes_chain
from ..chains._members import opens_init_scope
from ._comments import has_hidden_comment, with_comments
from ._parameters import parameter_of_add_param, parameter_of_keyword

if TYPE_CHECKING:
    from typing_extensions import TypeGuard

rule = Rule(
    before="""
        class Net(chainer.Chain):
            def __init__(self):
                super().__init__(l1=L.Linear(4, 3))
                self.add_param('gain', 3)
    """,
    after="""
        class Net(chainer.Chain):
            def __init__(self):
                super().__init__()
                with self.init_scope():
                    self.l1 = L.Linear(4, 3)
                    self.gain = chainer.Parameter(shape=3)
    """,
)

_CONSTRUCTORS = ("chainer.Chain", "chainer.Link", FUNCTION_SET)


@dataclass
class _Registration:
    statement: ast.stmt
    owner: str  # As source.
    lines: list[Line | Part]
    opens_scope: bool


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    calls = file.calls(*_CONSTRUCTORS, "chainer.Chain.add_link", "chainer.Link.add_param")
    found = filter(
        None, (_registration(call, file) for call in calls if _is_convertible(call, file))
    )
    runs: list[list[_Registration]] = []
    for each in sorted(found, key=lambda each: each.statement.lineno):
        if runs and _continues(runs[-1][-1], each, file):
            runs[-1].append(each)
        else:
            runs.append([each])
    for run in runs:
        edits: list[Edit] = [ReplaceStatement(each.statement, each.lines) for each in run]
        if rest := [each.statement for each in run if not each.opens_scope]:
            edits.append(Wrap(rest, None if run[0].opens_scope else _scope_of(run[0].owner)))
        yield Fix(run[0].statement, "links and parameters are registered in `init_scope`", *edits)


def _continues(previous: _Registration, each: _Registration, file: File) -> bool:
    neighbours = file.module.block_of(each.statement)
    is_next = (previous.statement, each.statement) in zip(neighbours, neighbours[1:])
    return is_next and previous.owner == each.owner and not each.opens_scope


def _scope_of(owner: str) -> Code:
    return Code("{}.init_scope()", owner)


def _is_convertible(call: Call, file: File) -> bool:
    statement = file.parent(call.node)
    return (
        call.is_certain
        and not call.is_opaque
        and (call.name != FUNCTION_SET or file.project.ask(becomes_chain))
        and isinstance(statement, (ast.Expr, ast.Assign))
        and file.source.stands_alone(statement)
        and not file.directives.ignores(statement, rule.name)
        and not _may_assign_to_a_link(call, file)
    )


def _may_assign_to_a_link(call: Call, file: File) -> bool:
    """Under `init_scope`, a method run by an argument would register what it assigns to `self`."""
    inner = [node for node in file.within(call.node, ast.Call) if node is not call.node]
    own = [node for node in inner if any(map(_is_self, [_root(node.func), *node.args]))]
    return any(
        isinstance(node.ctx, ast.Store)
        for scope in file.facts.reachable(own)
        if getattr(scope.node, "name", "") != "__init__"
        for node in scope.module.within(scope.node, ast.Attribute)
    )


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _registration(call: Call, file: File) -> _Registration | None:
    statement = file.parent(call.node)
    if call.name in _CONSTRUCTORS:
        return _of_constructor(call, statement, file)
    name, owner = literal(call.get("name")), call.receiver
    value = call.get("link") or parameter_of_add_param(call, file)
    if not (isinstance(statement, ast.Expr) and _is_name(name) and _is_dotted(owner) and value):
        return None
    comments = file.source.of(statement).count("#")
    if comments > (file.source.of(call["link"]).count("#") if "link" in call else 0):
        return None
    assignment = Code(f"{{}}.{name} = {{}}", owner, value)
    return _Registration(statement, ast.unparse(owner), [assignment], opens_scope=False)


def _of_constructor(call: Call, statement: ast.stmt, file: File) -> _Registration | None:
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
    scope = Line(Code("with {}:", _scope_of(owner)))
    lines: list[Line | Part] = [first, *with_comments(node, scope, body, file.source)]
    return _Registration(statement, owner, lines, opens_scope=True)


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


def _root(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node


def _is_dotted(node: ast.AST | None) -> TypeGuard[ast.expr]:
    return isinstance(node, ast.expr) and isinstance(_root(node), ast.Name)
