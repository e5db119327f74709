"""Python's operator precedence, to put parentheses only where they are needed."""

from __future__ import annotations

import libcst as cst

GENERATOR, BARE, ELEMENT, _CONDITIONAL, _OR, _AND, _NOT, _COMPARISON = range(8)
_POWER, ATOM = 15, 18
_PRECEDENCE: dict[type, int] = {
    cst.GeneratorExp: GENERATOR,
    **dict.fromkeys((cst.Tuple, cst.Yield, cst.NamedExpr), BARE),
    cst.Lambda: ELEMENT,
    cst.IfExp: _CONDITIONAL,
    cst.Or: _OR,
    cst.And: _AND,
    cst.Not: _NOT,
    cst.Comparison: _COMPARISON,
    cst.BitOr: 8,
    cst.BitXor: 9,
    cst.BitAnd: 10,
    **dict.fromkeys((cst.LeftShift, cst.RightShift), 11),
    **dict.fromkeys((cst.Add, cst.Subtract), 12),
    **dict.fromkeys((cst.Multiply, cst.MatrixMultiply), 13),
    **dict.fromkeys((cst.Divide, cst.FloorDivide, cst.Modulo), 13),
    **dict.fromkeys((cst.Plus, cst.Minus, cst.BitInvert), 14),
    cst.Power: _POWER,
    cst.Await: 16,
    cst.Integer: 17,  # `3.real` would be read as a float.
}
_NEEDED: dict[type, int] = {
    **dict.fromkeys((cst.Assign, cst.AssignTarget, cst.Expr, cst.Return, cst.Index), BARE),
    **dict.fromkeys((cst.IfExp, cst.CompFor, cst.CompIf, cst.FormattedStringExpression), _OR),
    **dict.fromkeys((cst.Comparison, cst.ComparisonTarget), _COMPARISON + 1),
    **dict.fromkeys((cst.StarredElement, cst.StarredDictElement), _COMPARISON + 1),
    **dict.fromkeys((cst.Attribute, cst.Await, cst.Subscript, cst.Call), ATOM),
}


def precedence(node: cst.CSTNode) -> int:
    return _PRECEDENCE.get(type(getattr(node, "operator", node)), ATOM)


def needed(parent: cst.CSTNode, child: cst.CSTNode) -> int:
    """The least precedence that may stand in the child's place without parentheses."""
    if isinstance(parent, cst.BinaryOperation):
        own = precedence(parent)
        return own + ((child is parent.right) != (own == _POWER))
    if isinstance(parent, (cst.BooleanOperation, cst.UnaryOperation)):
        return precedence(parent) + isinstance(parent, cst.BooleanOperation)
    if isinstance(parent, cst.Arg) and parent.star == "*":
        return _COMPARISON + 1
    return _NEEDED.get(type(parent), ELEMENT)
