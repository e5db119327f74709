"""One file's nodes, with what the analysis knows of each."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from chainercompat.migration.inference.externals import NAMES
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.kinds import NONE, VARIABLES
from chainercompat.migration.inference.scopes import NodeT, ParsedModule, Scope
from chainercompat.migration.inference.values import NOTHING, UNKNOWN, Values


class InferredFile:
    chainer = 1  # The major release that the file was written for.

    def __init__(self, module: ParsedModule, facts: Facts) -> None:
        self.module = module
        self.facts = facts

    def nodes(self, kind: type[NodeT]) -> list[NodeT]:
        return self.module.nodes(kind)

    def within(self, node: ast.AST, kind: type[NodeT]) -> list[NodeT]:
        return self.module.within(node, kind)

    def names(self, name: str, block: ast.AST | None = None) -> list[ast.Name]:
        """Each read and write of this name, in the file or in one block of it."""
        found = self.module.names.get(name, [])
        return [node for node in found if self.contains(block, node)] if block else found

    def contains(self, block: ast.AST, node: ast.AST) -> bool:
        return block is self.module.tree or block is node or block in self.ancestors(node)

    def parent(self, node: Any) -> Any:
        return node.parent

    def ancestors(self, node: Any) -> Iterator[Any]:
        while node := node.parent:
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return self.module.statement_of(node)

    def scope(self, node: ast.AST) -> Scope:
        return self.module.scope_of(node)

    def values(self, node: ast.AST) -> Values:
        return getattr(node, "inferred", None) or UNKNOWN.alone

    def is_a(self, node: ast.AST, *classes: str) -> bool:
        """Whether it is sure to be an instance of one of these library classes, or None."""
        values = self.values(node) - NONE.alone
        return bool(values) and all(value.is_a(*classes) for value in values)

    def may_be_a(self, node: ast.AST, *classes: str) -> bool:
        """True of what is unknown, too."""
        return any(value is UNKNOWN or value.is_a(*classes) for value in self.values(node))

    def is_variable(self, node: ast.AST) -> bool:
        return self.is_a(node, "chainer.Variable")

    def may_be_variable(self, node: ast.AST) -> bool:
        values = self.values(node)
        return UNKNOWN in values or not VARIABLES.isdisjoint(values)

    def name_of(self, node: ast.AST) -> str | None:
        """The usual name of the one library module, class or function that the node is."""
        return NAMES.get(getattr(node, "inferred", NOTHING))

    def is_called(self, node: ast.AST) -> bool:
        parent = self.parent(node)
        return isinstance(parent, ast.Call) and parent.func is node
