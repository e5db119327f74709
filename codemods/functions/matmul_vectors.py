"""Keep reading a vector as a column in `matmul` and `@`.

Chainer 3 took up NumPy's rules, by which an outer product becomes a scalar and a matrix times a
vector loses an axis. A product of operands that are known to be matrices is left alone.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.queries.arrays import array_type
from chainercompat.migration.rules import File, Fix, Manual, Replace, Results, Rule, call_of

rule = Rule(
    before="outer = F.matmul(u, v, transb=True)",
    after="outer = v1.matmul(u, v, transb=True)",
    changed_in=[3],
)
rule.symptom("call", "a vector was a column until 3.0", within="matmul __*matmul__")

_MESSAGE = "a 1-D operand is no longer read as a column: reshape it to `(-1, 1)`"


@rule.references("chainer.functions.matmul")
def check_function(node: ast.expr, file: File) -> Results:
    operands = file.parent(node).args[:2] if file.is_called(node) else []
    if sum(_is_matrix(each, file) for each in operands) < 2:
        yield Fix(node, _MESSAGE, Replace(node, file.shim("matmul")))


@rule.nodes(ast.BinOp, ast.AugAssign)
def check_operator(node: ast.BinOp | ast.AugAssign, file: File) -> Results:
    if not isinstance(node.op, ast.MatMult):
        return
    operands = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
    if all(_is_matrix(each, file) for each in operands):
        return
    if isinstance(node, ast.BinOp) and any(map(file.is_variable, operands)):
        yield Fix(node, _MESSAGE, Replace(node, call_of(file.shim("matmul"), *operands)))
    elif any(VARIABLES & file.values(each) for each in operands):
        yield Manual(node, f"where this multiplies Variables, {_MESSAGE}")


def _is_matrix(node: ast.expr, file: File) -> bool:
    found = array_type(node, file)
    return found.min_rank == found.max_rank == 2
