"""The control-flow graph of one function, class body or module."""

from __future__ import annotations

import ast
from typing import Any

from chainercompat.migration.queries.syntax import is_constant

Steps = list[ast.AST]


class ControlFlow:
    """`predecessors` gives the steps that may run just before each step.

    A step is a simple statement, the header of a compound one, an item of a `with`, a handler, or
    the target of a `for`. The scope's own node is the first step. A step reads, and then writes.
    """

    def __init__(self, scope: Any) -> None:
        self.entry: ast.AST = scope
        self.predecessors: dict[ast.AST, Steps] = {scope: []}
        self._breaks: Steps = []
        self._continues: Steps = []
        self._block(scope.body if isinstance(scope.body, list) else [scope.body], [scope])

    def step_of(self, node: Any) -> ast.AST:
        while node not in self.predecessors:
            node = node.parent
        return node

    def _block(self, block: list[Any], before: Steps) -> Steps:
        """Add the statements, and return the steps after which control falls out of them."""
        for statement in block:
            before = self._statement(statement, self._step(statement, before))
        return before

    def _step(self, node: ast.AST, before: Steps) -> Steps:
        self.predecessors[node] = list(before)
        return [node]

    def _statement(self, node: Any, header: Steps) -> Steps:
        if isinstance(node, ast.If):
            return self._block(node.body, header) + self._block(node.orelse, header)
        if isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            return self._loop(node, header)
        if isinstance(node, (ast.With, ast.AsyncWith)):
            return self._block([*node.items, *node.body], header)
        if hasattr(node, "handlers"):
            return self._try(node, header)
        if hasattr(node, "cases"):
            return header + [end for case in node.cases for end in self._block(case.body, header)]
        if isinstance(node, ast.Break):
            self._breaks.append(node)
        elif isinstance(node, ast.Continue):
            self._continues.append(node)
        elif not isinstance(node, (ast.Return, ast.Raise)):
            return header
        return []

    def _loop(self, loop: ast.For | ast.AsyncFor | ast.While, header: Steps) -> Steps:
        outer = self._breaks, self._continues
        self._breaks, self._continues = [], []
        start = loop.test if isinstance(loop, ast.While) else loop.target
        again = self._block(loop.body, self._step(start, header)) + self._continues
        self.predecessors[start] += again
        breaks = self._breaks
        self._breaks, self._continues = outer
        if isinstance(loop, ast.While):
            exhausted: Steps = [] if is_constant(loop.test, True) else [start]
        else:
            exhausted = header + again
        return self._block(loop.orelse, exhausted) + breaks

    def _try(self, node: ast.Try, header: Steps) -> Steps:
        first, jumps = len(self.predecessors) - 1, (len(self._breaks), len(self._continues))
        ends = self._block(node.body, header)
        raising = list(self.predecessors)[first:]
        ends = self._block(node.orelse, ends)
        for handler in node.handlers:
            ends = ends + self._block(handler.body, self._step(handler, raising))
        if not node.finalbody:
            return ends
        ends = self._block(node.finalbody, list(self.predecessors)[first:])
        # A `break` or a `continue` passes through the `finally`.
        for steps, count in zip((self._breaks, self._continues), jumps):
            if len(steps) > count:
                steps += ends
        return ends
