"""Expressions that a program evaluates from text."""

from __future__ import annotations

import ast
from typing import Any

# The text is evaluated in the caller's namespace, which need not have `py2`.
_DIV = "__import__('chainercompat.py2').py2.div"


def expression(text: Any) -> Any:
    """The text with each `/` as `div`. What has none, or is no expression, comes back as it is."""
    if not isinstance(text, str) or "/" not in text:
        return text
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except SyntaxError:  # `eval` reports it.
        return text
    return ast.unparse(_Dividing().visit(tree))


class _Dividing(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Call(ast.parse(_DIV, mode="eval").body, [node.left, node.right], [])
