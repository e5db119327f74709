"""Keep the weights that `Orthogonal` draws.

v1 took the singular vectors of a random matrix, and Chainer 6 takes its QR factor.
"""

import ast

from chainercompat.migration.rules import File, Manual, Replace, Results, Rule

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
    is_reported = any(todo.rule == rule.name for todo in file.directives.todos)
    if file.project.calls("numpy.random.seed") and not is_reported:
        message = "NumPy 2 may flip some signs of these seeded weights"
        # The edit changes nothing, but leaves a comment where the name is about to vanish.
        yield Manual(node, message, Replace(node, node))
    if file.target > 2:
        yield from swap(node, file, "the same seed now gives another matrix")
