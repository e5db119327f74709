"""Keep the weights that `Orthogonal` draws.

v1 took the singular vectors of a random matrix, and Chainer 6 takes its QR factor.
"""

import ast

from chainercompat.migration.rules import File, Note, Results, Rule

from ..links._constructors import swap

rule = Rule(before="init = initializers.Orthogonal()", after="init = v1.Orthogonal()")


@rule.references("chainer.initializers.Orthogonal")
def check(node: ast.expr, file: File) -> Results:
    yield Note("`Orthogonal`: newer builds of NumPy may flip the signs of some of its vectors.")
    if file.target > 2:
        yield from swap(node, file, "the same seed now gives another matrix")
