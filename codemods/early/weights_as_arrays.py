"""Take the array out of `layer.W` where code from before Chainer 1.5 uses it as one.

`W` has been a Variable since. Only uses that a Variable never allowed count: storing into it,
NumPy's own methods, converting an element to a number. They failed on 1.24 already.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.queries.variable_uses import needs_array
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule

rule = Rule(
    before="""
        layer = L.Linear(3, 2)
        layer.W[0] = 0
    """,
    after="""
        layer = L.Linear(3, 2)
        layer.W.array[0] = 0
    """,
)


@rule.attributes("W", "b", "gamma", "beta")
def check(node: ast.Attribute, file: File) -> Results:
    is_read = isinstance(node.ctx, ast.Load) and file.values(node) == PARAMETER.alone
    if is_read and needs_array(node, file, set()):
        array = Code("{}.array" if file.target > 2 else "{}.data", node)
        yield Fix(node, f"`{node.attr}` is a Variable from Chainer 1.5", Replace(node, array))
