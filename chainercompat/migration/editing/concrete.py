"""libcst's trees of a file's units, and the place in the source of each node and token.

libcst's position metadata costs ten times the parse. So this listens to its code generator, as
that metadata does. It is private to libcst, which is why pyproject.toml bounds the versions.
"""

from __future__ import annotations

import ast
import bisect
import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import libcst as cst
from libcst._nodes.internal import CodegenState

from chainercompat.migration.editing.layout import Token
from chainercompat.migration.editing.source import Source
from chainercompat.migration.editing.units import Unit
from chainercompat.migration.inference.scopes import parent_of

NodeT = TypeVar("NodeT", bound=cst.CSTNode)

_NO_CONTEXT = contextlib.nullcontext()
_STRINGS = frozenset({cst.SimpleString, cst.FormattedString})
_KINDS: dict[type, Any] = {ast.keyword: cst.Arg, ast.arg: cst.Param, ast.Slice: cst.Slice}


class ConcreteTrees:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.own_tokens: dict[cst.CSTNode, list[Token]] = {}  # Without those of its children.
        self.spans: list[tuple[int, int, cst.CSTNode]] = []  # Children first, so sorted by end.
        self.default_indents: dict[cst.CSTNode, str] = {}  # For each block, by its `header`.
        indexes = (node.slice for node in source.module.nodes(ast.Subscript))
        self._index_tuple_lines = {each.lineno for each in indexes if type(each) is ast.Tuple}

    def parse(self, unit: Unit) -> Sequence[cst.CSTNode]:
        """Units must come in the order of the file."""
        start, end = map(self.source.line_start, (unit.first, unit.last + 1))
        indent = self._indent(unit)
        text = self.source.text[start:end] + f"{indent} pass\n" * unit.is_header
        module = cst.parse_module("if 1:\n" * bool(indent) + text)
        has_tuple = not self._index_tuple_lines.isdisjoint(range(unit.first, unit.last + 1))
        root: Any = module.visit(_IndexTuples()) if has_tuple else module
        statements: Sequence[Any] = root.body[0].body.body if indent else root.body
        if unit.is_header:  # libcst would write `pass` for a block with no node at all.
            block = statements[0].body.with_changes(body=[cst.SimpleWhitespace("")])
            statements = [statements[0].with_changes(body=block)]
        reader = _Reader(self, start, module.default_indent)
        for statement in statements:
            statement._codegen(reader)
        return statements

    def _indent(self, unit: Unit) -> str:
        return self.source.indent(unit.first).rpartition("\f")[2]

    def find(self, node: ast.AST) -> Any:
        """The smallest node of the same kind that covers this one. An alias gives its import."""
        node = parent_of(node) if isinstance(node, ast.alias) else node
        start, end = self.source.start(node), self.source.end(node)
        kind = _KINDS.get(type(node), cst.BaseExpression)
        if isinstance(node, ast.GeneratorExp):  # Its parentheses may be those of a call.
            start, end = self.source.start(node.elt), self.source.end(node.generators[0].iter)
            kind = cst.GeneratorExp
        elif isinstance(node, ast.stmt):
            kind, end = (cst.BaseSmallStatement, cst.BaseCompoundStatement), start + 1
        index = bisect.bisect_left(self.spans, (end,))
        while self.spans[index][1] > start or not isinstance(self.spans[index][2], kind):
            index += 1
        return self.spans[index][2]

    def ancestry(self, node: cst.CSTNode | None) -> Iterator[cst.CSTNode]:
        while node:
            yield node
            node = self.parents.get(node)

    def successor(self, old: cst.CSTNode, new: NodeT) -> NodeT:
        """Note that `new` is `old` with changes, so that its tokens keep their places."""
        if old in self.own_tokens:
            self.own_tokens[new] = self.own_tokens[old]
        return new

    def changed(self, node: NodeT, **changes: Any) -> NodeT:
        return self.successor(node, node.with_changes(**changes))

    def made_for(self, place: ast.stmt, nodes: Iterable[cst.CSTNode]) -> list[Any]:
        """Copies of new nodes, which templates share, with the place as their origin."""
        copies = [node.with_changes() for node in nodes]
        self.own_tokens.update({copy: [Token("", self.source.start(place))] for copy in copies})
        return copies

    def tokens(self, nodes: Iterable[cst.CSTNode], unit: Unit | None = None) -> list[Token]:
        writer = _Writer(self, self._indent(unit) if unit else "")
        for node in nodes:
            node._codegen(writer)
        return writer.written


class _IndexTuples(cst.CSTTransformer):
    """Gives `x[a, b]` the tuple that it has in `ast`, for an edit that names it."""

    def leave_Subscript(self, original_node: cst.Subscript, updated_node: Any) -> Any:
        elements = [cst.Element(each.slice, each.comma) for each in updated_node.slice]
        if not isinstance(elements[0].comma, cst.Comma):
            return updated_node
        index = cst.Index(cst.Tuple(elements, lpar=(), rpar=()))
        return updated_node.with_changes(slice=[cst.SubscriptElement(index)])


class _Listener(CodegenState):
    def record_syntactic_position(self, node: cst.CSTNode, **bounds: Any) -> Any:
        return _NO_CONTEXT  # libcst's own does nothing either, but slowly.


class _Reader(_Listener):
    """Follows the source while libcst generates the unedited unit."""

    def __init__(self, trees: ConcreteTrees, offset: int, default_indent: str) -> None:
        super().__init__(default_indent, "\n")
        self._trees = trees
        self._offset = offset
        self._open: list[tuple[cst.CSTNode, int]] = []

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._open.append((node, self._offset))

    def after_codegen(self, node: cst.CSTNode) -> None:
        _, start = self._open.pop()
        if start < self._offset:
            self._trees.spans.append((self._offset, start, node))
            if self._open:
                self._trees.parents[node] = self._open[-1][0]
            if type(node) is cst.IndentedBlock:
                self._trees.default_indents[node.header] = self.default_indent

    def add_token(self, value: str) -> None:
        if not value:
            return
        text = self._trees.source.text
        start = text.index(value, self._offset)
        end = start + len(value)
        if start > self._offset and text[text.rfind("\n", 0, start) + 1 : start].strip():
            start = self._offset  # With what libcst forgot, such as the space in `except X :`.
        token = Token(text[start:end], start, is_original=True)
        self._trees.own_tokens.setdefault(self._open[-1][0], []).append(token)
        self._offset = end


class _Writer(_Listener):
    """Collects the tokens of the edited unit."""

    def __init__(self, trees: ConcreteTrees, indent: str) -> None:
        super().__init__("", "\n", indent_tokens=[indent])
        self.written: list[Token] = []
        self._trees = trees
        self._offset = 0
        self._open: list[tuple[type, Iterator[Token]]] = []
        self._strings = 0  # How many are open.

    def before_codegen(self, node: cst.CSTNode) -> None:
        own_tokens = self._trees.own_tokens.get(node, ())
        self._open.append((type(node), iter(own_tokens)))
        if own_tokens:
            self._offset = own_tokens[0].offset
        self._strings += type(node) in _STRINGS
        if type(node) is cst.IndentedBlock:
            default = self._trees.default_indents.get(node.header)
            self.default_indent = default or self._trees.source.indent_unit

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._strings -= self._open.pop()[0] in _STRINGS

    def add_indent_tokens(self) -> None:
        if self._open[-1][0] is not cst.ParenthesizedWhitespace:
            self.written.append(Token("".join(self.indent_tokens), self._offset))

    def add_token(self, value: str) -> None:
        if not value:
            return
        token = next(self._open[-1][1], None)
        if token is None or not token.text.endswith(value):
            token = Token(value, self._offset)
        if self._strings:
            token = token._replace(is_in_string=True)
        self._offset = token.offset
        self.written.append(token)
