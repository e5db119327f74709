"""Report reads of data and gradients through a function's `inputs` or `outputs`.

From Chainer 2 these hold nodes, not Variables. A node keeps its data only if backward needs it, and
a raw array that was given to the function gets no gradient.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import origins, taken_out_of
from chainercompat.migration.rules import File, Manual, Results, Rule

rule = Rule(
    before="h = y.creator.inputs[0].data",
    after="h = y.creator.inputs[0].data",
)


@rule.attributes("data", "grad")
def check(node: ast.Attribute, file: File) -> Results:
    for source in taken_out_of(node.value, file) if file.attributes("inputs", "outputs") else ():
        if not isinstance(source, ast.Attribute) or source.attr not in ("inputs", "outputs"):
            continue
        owners = taken_out_of(source.value, file)
        is_creator = any(getattr(owner, "attr", None) == "creator" for owner in owners)
        # The project's own Functions keep the data of all their inputs.
        is_own_output = source.attr == "outputs" and file.is_a(source.value, "chainer.Function")
        is_dereferenced = any(isinstance(it, ast.Call) for it, _ in origins(node.value, file))
        if is_creator or (is_own_output and is_dereferenced):
            message = f"`{source.attr}` now holds nodes, whose `{node.attr}` may be None"
            yield Manual(node, f"{message}: keep the Variable itself")
            return
