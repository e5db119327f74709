"""Keep the weights that `Orthogonal` draws.

v1 took the singular vectors of a random matrix, and Chainer 6 takes its QR factor.
"""

import ast

from chainercompat.migration.rules import File, Results, Rule, Todo

from .._shared.link_classes import swap

rule = Rule(
    before="init = initializers.Orthogonal()",
    after="""
        # TODO(chainercompat): orthogonal: NumPy 2 may flip some signs of these seeded weights
        init = v1.Orthogonal()
    """,
)


@rule.references("chainer.initializers.Orthogonal")
def check(node: ast.expr, file: File) -> Results:
    if file.project.calls("numpy.random.seed") and not file.directives.has_todo(rule.name):
        message = "NumPy 2 may flip some signs of these seeded weights"
        yield Todo(node, message)
    if file.target > 2:
        yield from swap(node, file, "the same seed now gives another matrix")
