"""Reads the arguments of `setup(..)` from a setup.py, without running it."""

from __future__ import annotations

import ast
from typing import Any


def setup_arguments(tree: ast.Module) -> dict[str, Any]:
    """Each as far as literals spell it out. What only a run would tell is None."""
    reader = _Reader()
    reader.visit(tree)
    return reader.arguments


class _Reader(ast.NodeVisitor):
    """Goes through the statements in order, and takes every branch."""

    def __init__(self) -> None:
        self.arguments: dict[str, Any] = {}
        self._variables: dict[str, Any] = {}

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self._value(node.value)
        for target in node.targets:
            if isinstance(target, ast.Name):
                self._variables[target.id] = value
            elif isinstance(target, ast.Subscript):
                table, key = self._value(target.value), self._value(target.slice)
                if isinstance(table, dict) and isinstance(key, str):
                    table[key] = value
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        _extend(self._value(node.target), self._value(node.value))

    def visit_Call(self, node: ast.Call) -> None:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name == "setup":
            self.arguments.update(self._keywords(node))
        elif isinstance(node.func, ast.Attribute):
            owner, given = self._value(node.func.value), [self._value(it) for it in node.args]
            if name == "append":
                _extend(owner, given)
            elif name in ("extend", "update"):
                for each in (*given, self._keywords(node)):
                    _extend(owner, each)
        self.generic_visit(node)

    def _keywords(self, call: ast.Call) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for keyword in call.keywords:
            value = self._value(keyword.value)
            _extend(found, {keyword.arg: value} if keyword.arg else value)
        return found

    def _value(self, node: ast.AST | None) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self._variables.get(node.id)
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return [self._value(item) for item in node.elts]
        if isinstance(node, ast.Dict):
            pairs = zip(map(self._value, node.keys), map(self._value, node.values))
            return {key: value for key, value in pairs if isinstance(key, str)}
        if isinstance(node, ast.Subscript):
            table, key = self._value(node.value), self._value(node.slice)
            return table.get(key) if isinstance(table, dict) and isinstance(key, str) else None
        if isinstance(node, ast.IfExp):
            return self._value(node.body) or self._value(node.orelse)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return _sum(self._value(node.left), self._value(node.right))
        return self._result(node) if isinstance(node, ast.Call) else None

    def _result(self, call: ast.Call) -> Any:
        if isinstance(call.func, ast.Name):
            return self._keywords(call) if call.func.id == "dict" else None
        text = self._value(call.func.value) if isinstance(call.func, ast.Attribute) else None
        method = getattr(call.func, "attr", None)
        if not isinstance(text, str) or method not in ("split", "splitlines", "strip"):
            return None
        arguments = [self._value(argument) for argument in call.args]
        try:
            return getattr(text, method)(*arguments)
        except (TypeError, ValueError):
            return None


def _extend(container: Any, more: Any) -> None:
    if isinstance(container, list) and isinstance(more, list):
        container.extend(more)
    elif isinstance(container, dict) and isinstance(more, dict):
        container.update(more)


def _sum(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return left + right
    lists = [side for side in (left, right) if isinstance(side, list)]
    return [item for side in lists for item in side] if lists else None
