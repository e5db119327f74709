"""Register links and parameters by assignment under `init_scope`.

Chainer 2 deprecated `Chain(l1=..)`, `Link(W=shape)`, `add_link` and `add_param`. The order of
construction, and so the seeded weights, stay the same. What an assignment cannot say, such as a
name built at run time or `**links`, is kept: it still works.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.function_sets import FUNCTION_SET, becomes_chain
from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.queries.syntax import root_of
from chainercompat.migration.rules import (
    Call,
    Edit,
    File,
    Fix,
    ReplaceStatement,
    Results,
    Rule,
    Wrap,
)

from ._registrations import CONSTRUCTORS, Registration, init_scope_of, registration_of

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
    cosmetic=True,
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    calls = file.calls(*CONSTRUCTORS, "chainer.Chain.add_link", "chainer.Link.add_param")
    registrations = (registration_of(call, file) for call in calls if _is_convertible(call, file))
    found = [each for each in registrations if each and not _may_assign_to_a_link(each, file)]
    runs: list[list[Registration]] = []
    for each in sorted(found, key=lambda each: each.statement.lineno):
        if runs and _continues(runs[-1][-1], each, file):
            runs[-1].append(each)
        else:
            runs.append([each])
    for run in runs:
        edits: list[Edit] = [ReplaceStatement(each.statement, each.lines) for each in run]
        if rest := [each.statement for each in run if not each.opens_scope]:
            edits.append(Wrap(rest, None if run[0].opens_scope else init_scope_of(run[0].owner)))
        yield Fix(run[0].statement, "links and parameters are registered in `init_scope`", *edits)


def _continues(previous: Registration, each: Registration, file: File) -> bool:
    neighbours = file.module.block_of(each.statement)
    is_next = (previous.statement, each.statement) in zip(neighbours, neighbours[1:])
    return is_next and previous.owner == each.owner and not each.opens_scope


def _is_convertible(call: Call, file: File) -> bool:
    statement = file.parent(call.node)
    return (
        call.is_certain
        and not call.is_opaque
        and (call.name != FUNCTION_SET or file.project.ask(becomes_chain))
        and isinstance(statement, (ast.Expr, ast.Assign))
        and file.source.stands_alone(statement)
        and not file.directives.ignores(statement, rule.name)
    )


def _may_assign_to_a_link(registration: Registration, file: File) -> bool:
    """Under `init_scope`, a call in an argument would register what it assigns to the link."""
    statement = registration.statement
    holders = {registration.owner.partition(".")[0], receiver_at(statement, file)}
    inner = [
        node for node in file.within(statement, ast.Call) if file.parent(node) is not statement
    ]
    own = [node for node in inner if not holders.isdisjoint(_names_given(node))]
    return any(
        isinstance(node.ctx, ast.Store)
        for scope in file.facts.reachable(own)
        if getattr(scope.node, "name", "") != "__init__"
        for node in scope.module.within(scope.node, ast.Attribute)
    )


def _names_given(call: ast.Call) -> set[str]:
    """The variables that the callee gets, as its receiver or as an argument."""
    given = [root_of(call.func), *call.args, *(keyword.value for keyword in call.keywords)]
    return {node.id for node in given if isinstance(node, ast.Name)}
