"""Report where code from before Chainer 1.9 meant other numbers than it gives on 1.24.

Before 1.9, `wscale=s` scaled the weights by `s`. Since then it has scaled them by the square root
of `s`, and the migration keeps that. Code counts as early if it pins a release before 1.9. It also
does if it uses `FunctionSet` or `F.Linear`, uses nothing that came later, and asks for no later
release in its requirements or its README.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.early_code import predates_1_9
from chainercompat.migration.rules import File, Note, Results, Rule, Todo

rule = Rule(
    before="""
        model = chainer.FunctionSet()
        model.out = L.Linear(3, 2, wscale=0.25)
    """,
    after="""
        model = chainer.FunctionSet()
        # TODO(chainercompat): early-defaults: `wscale` was linear before 1.9; this keeps its root
        model.out = L.Linear(3, 2, wscale=0.25)
    """,
)

_SCALED = api.release(1).taking("wscale")
_SUMMARY = (
    "This code seems to predate Chainer 1.9. The migration keeps the numbers of 1.24, which had "
    "already changed `wscale`, LSTM's seeded weights, BatchNormalization's `eps` and the label -1."
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    scaled = [
        call
        for call in file.calls(*_SCALED)
        if "wscale" in call and getattr(call["wscale"], "value", None) not in (0, 1)
    ]
    is_early = predates_1_9(file)
    if is_early and file.calls("chainer.links.*"):
        yield Note(_SUMMARY)
        if scaled and not file.directives.has_todo(rule.name):
            first = min((call.node for call in scaled), key=lambda node: node.lineno)
            message = "`wscale` was linear before 1.9; this keeps its root"
            yield Todo(first, message)
