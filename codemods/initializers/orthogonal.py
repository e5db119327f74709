"""Keep the weights that `Orthogonal` draws.

v1 took the singular vectors of a random matrix, and Chainer 6 takes its QR factor. Chainer 7
takes another for a square.
A project's own copy of that initializer is reported: the vectors' signs are LAPACK's choice.
"""

import ast

from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.randomness import draws, seeds_arrays
from chainercompat.migration.rules import Call, File, Results, Rule, Todo

from .._shared.link_classes import swap

rule = Rule(
    before="init = initializers.Orthogonal()",
    after="""
        # TODO(chainercompat): orthogonal: NumPy 2 may flip some signs of these seeded weights
        init = v1.Orthogonal()
    """,
    changed_in=[2, 6, 7],
)
rule.symptom(
    "initial",
    "`Orthogonal` changed in 6.0, and the signs from an SVD depend on LAPACK",
    changed_in=[6],
)
rule.symptom("initial", "`Orthogonal` draws another square matrix from 7.0", changed_in=[7])


@rule.references("chainer.initializers.Orthogonal")
def check(node: ast.expr, file: File) -> Results:
    if file.chainer < 6:
        yield from _warn_of_signs(node, file)
    if file.crosses(6, 7):
        yield from swap(node, file, "the same seed now gives another matrix")


@rule.only(2, 6)
@rule.calls("numpy.linalg.svd", "scipy.linalg.svd")
def check_own(call: Call, file: File) -> Results:
    sources = (origin for matrix in call.node.args[:1] for origin in origins(matrix, file))
    is_drawn = any(
        draws(it, home)
        for node, home in sources
        for it in ast.walk(node)
        if isinstance(it, ast.Call)
    )
    if is_drawn and not any(keyword.arg == "compute_uv" for keyword in call.node.keywords):
        yield from _warn_of_signs(call.node, file)


def _warn_of_signs(node: ast.expr, file: File) -> Results:
    if file.project.ask(seeds_arrays) and not file.directives.has_todo(rule.name):
        yield Todo(node, "NumPy 2 may flip some signs of these seeded weights")
