"""Python's operator precedence, to put parentheses only where they are needed."""

from __future__ import annotations

import ast

BARE, ELEMENT, CONDITIONAL, OR, AND, NOT, COMPARISON = range(7)
_SIGN, _POWER, ATOM = 13, 14, 16
_OPERATORS: dict[type, int] = {
    ast.Or: OR,
    ast.And: AND,
    ast.Not: NOT,
    ast.BitOr: 7,
    ast.BitXor: 8,
    ast.BitAnd: 9,
    **dict.fromkeys((ast.LShift, ast.RShift), 10),
    **dict.fromkeys((ast.Add, ast.Sub), 11),
    **dict.fromkeys((ast.Mult, ast.MatMult, ast.Div, ast.FloorDiv, ast.Mod), 12),
    **dict.fromkeys((ast.UAdd, ast.USub, ast.Invert), _SIGN),
    ast.Pow: _POWER,
}
_NODES: dict[type, int] = {
    **dict.fromkeys((ast.Yield, ast.YieldFrom, ast.NamedExpr), BARE),
    ast.Lambda: ELEMENT,
    ast.IfExp: CONDITIONAL,
    ast.Compare: COMPARISON,
    ast.Await: 15,
}


def precedence(node: ast.AST, text: str) -> int:
    if isinstance(node, (ast.BoolOp, ast.BinOp, ast.UnaryOp)):
        return _OPERATORS[type(node.op)]
    if isinstance(node, ast.Tuple):
        first = node.elts[:1]
        opens_itself = not first or (first[0].lineno, first[0].col_offset) > (
            node.lineno,
            node.col_offset,
        )
        return ATOM if opens_itself and text.endswith(")") else BARE
    return _NODES.get(type(node), ATOM)


def needed(parent: ast.AST, child: ast.AST) -> int:
    """The least precedence that may stand in the child's place without parentheses."""
    if isinstance(parent, ast.BinOp):
        own = _OPERATORS[type(parent.op)]
        return own + ((child is parent.right) != (own == _POWER))
    if isinstance(parent, (ast.BoolOp, ast.UnaryOp)):
        return _OPERATORS[type(parent.op)] + isinstance(parent, ast.BoolOp)
    if isinstance(parent, (ast.Compare, ast.Starred)):
        return COMPARISON + 1
    if isinstance(parent, (ast.Attribute, ast.Await, ast.Subscript)):
        return ATOM if child is parent.value else BARE
    if isinstance(parent, ast.Call) and child is parent.func:
        return ATOM
    if isinstance(parent, (ast.IfExp, ast.comprehension, ast.FormattedValue)):
        return OR
    return BARE if isinstance(parent, (ast.Assign, ast.Expr, ast.Return)) else ELEMENT
