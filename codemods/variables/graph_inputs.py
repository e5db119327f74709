"""Report reads of data and gradients through a function's `inputs` or `outputs`.

From Chainer 2 these hold nodes, not Variables. A node keeps its data only if backward needs it, and
a raw array that was given to the function gets no gradient.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import latest_assignment
from chainercompat.migration.rules import File, Manual, Results, Rule

rule = Rule(
    before="h = y.creator.inputs[0].data",
    after="h = y.creator.inputs[0].data",
)


@rule.attributes("data", "grad")
def check(node: ast.Attribute, file: File) -> Results:
    if not file.attributes("inputs", "outputs"):
        return
    source = _source(node.value, file)
    if not isinstance(source, ast.Attribute) or source.attr not in ("inputs", "outputs"):
        return
    owner = _source(source.value, file)
    is_creator = isinstance(owner, ast.Attribute) and owner.attr == "creator"
    # The project's own Functions keep the data of all their inputs.
    is_own_output = source.attr == "outputs" and file.is_a(source.value, "chainer.Function")
    if is_creator or (is_own_output and isinstance(_defined(node.value, file), ast.Call)):
        message = f"`{source.attr}` now holds nodes, whose `{node.attr}` may be None"
        yield Manual(node, f"{message}: keep the Variable itself")


def _source(node: ast.expr, file: File) -> ast.expr:
    """What it was taken out of, through subscripts, calls of weak references and local names."""
    node = _defined(node, file)
    if isinstance(node, ast.Subscript):
        return _source(node.value, file)
    is_dereference = isinstance(node, ast.Call) and not node.args and not node.keywords
    return _source(node.func, file) if isinstance(node, ast.Call) and is_dereference else node


def _defined(node: ast.expr, file: File) -> ast.expr:
    if not isinstance(node, ast.Name):
        return node
    for outer in file.ancestors(node):
        for loop in [outer] if isinstance(outer, ast.For) else getattr(outer, "generators", ()):
            if getattr(loop.target, "id", None) == node.id and not file.contains(loop.iter, node):
                return loop.iter
    assignment = latest_assignment(node, file)
    return assignment.value if assignment else node
