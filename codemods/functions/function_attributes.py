"""Rename the attributes of the project's own Functions that are now read-only.

Chainer 3 made `inputs`, `outputs`, `rank`, `node` and `output_data` properties, so a Function's own
attribute of such a name gets an underscore. Reads of the first three in `backward` are not renamed:
by then v1 had overwritten them with its own values.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.functions import function_name_at
from chainercompat.migration.queries.objects import owners_of
from chainercompat.migration.rules import File, Fix, Rename, Results, Rule

rule = Rule(
    before="""
        class Scale(chainer.Function):
            def forward(self, inputs):
                self.inputs = inputs
                return self.inputs[0] * 2,
    """,
    after="""
        class Scale(chainer.Function):
            def forward(self, inputs):
                self.inputs_ = inputs
                return self.inputs_[0] * 2,
    """,
    changed_in=[3],
)

_SET_BY_V1 = ("inputs", "outputs", "rank")
_READ_ONLY = (*_SET_BY_V1, "node", "output_data")


@rule.attributes(*_READ_ONLY)
def check(node: ast.Attribute, file: File) -> Results:
    if not file.is_a(node.value, "chainer.Function"):
        return
    assigned = owners_of(file.project, node.attr, f"{node.attr}_", context=ast.Store)
    if assigned.isdisjoint(file.values(node.value)):
        return
    method = function_name_at(node, file)
    is_chainers = node.attr in _SET_BY_V1 and method.startswith("backward")
    if isinstance(node.ctx, ast.Store) or not is_chainers:
        yield Fix(node, f"`{node.attr}` is now read-only", Rename(node, f"{node.attr}_"))
