"""Report a Function object that is applied more than once in a graph.

Before Chainer 1.5 each call worked on a copy. On 1.24 only the last call got a gradient, and from
5 `backward` raises.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.function_objects import repeated_applications
from chainercompat.migration.rules import File, Manual, Results, Rule

_EXAMPLE = """
    class Twice(chainer.Function):
        def forward(self, inputs):
            return 2 * inputs[0],

    twice = Twice()
    y = twice(twice(x))
"""
rule = Rule(before=_EXAMPLE, after=_EXAMPLE)

_MESSAGE = (
    "this Function object is applied again before `backward`, which now raises, and in 1.24 gave "
    "only its last call a gradient; make a new object for each call"
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for call in repeated_applications(file):
        yield Manual(call, _MESSAGE)
