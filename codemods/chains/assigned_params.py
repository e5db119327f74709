"""Make what is assigned over a link's parameter a `chainer.Parameter`.

v1 trained any Variable that was put there, and ran with a bare array, as its first releases asked.
"""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.kinds import ARRAYS, PARAMETER
from chainercompat.migration.rules import Call, File, Fix, Ref, Replace, Results, Rule, call_of

from .._shared.links import sources_of
from .._shared.members import replacements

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


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    arrays: dict[ast.expr, ast.expr] = {}
    for target, value in file.ask(replacements):
        if PARAMETER not in file.facts.attribute(file.values(target.value), target.attr):
            continue
        if file.values(value) <= ARRAYS:
            arrays[value] = value
        # A Variable that was computed must keep its graph, so only a new one is changed.
        for source in sources_of(value, file):
            if isinstance(source, ast.Call) and file.name_of(source.func) == "chainer.Variable":
                arrays[source] = Call(source, "chainer.Variable", True, file)["data"]
    for node, array in arrays.items():
        parameter = call_of(Ref("chainer.Parameter"), array)
        yield Fix(node, "a link now needs a `chainer.Parameter` here", Replace(node, parameter))
