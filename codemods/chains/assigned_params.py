"""Make what is assigned over a link's parameter a `chainer.Parameter`.

In v1, `link.W = Variable(..)` gave the link a parameter that was trained. A bare array worked too,
since the first releases kept their weights so. Later Chainer raises for both.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import ARRAYS, PARAMETER
from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.members import replacements
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import (
    Call,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="""
        link = L.Linear(3, 2)
        link.W = Variable(np.ones((2, 3), 'f'))
    """,
    after="""
        link = L.Linear(3, 2)
        link.W = chainer.Parameter(np.ones((2, 3), 'f'))
    """,
)


_MESSAGE = "a link now needs a `chainer.Parameter` here"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    arrays: dict[ast.expr, ast.expr | None] = {}
    for target, value in file.ask(replacements):
        if PARAMETER not in file.facts.attribute(file.values(target.value), target.attr):
            continue
        if file.values(value) <= ARRAYS:
            arrays[value] = value
        # A Variable that was computed must keep its graph, so only a new one is changed.
        for source, home in origins(value, file):
            if home is file and is_call_of(source, file, "chainer.Variable"):
                arrays[source] = Call(source, "chainer.Variable", True, file).get("data")
    for node, array in arrays.items():
        if array is None:
            yield Manual(node, _MESSAGE)
        else:
            yield Fix(node, _MESSAGE, Replace(node, call_of(Ref("chainer.Parameter"), array)))
