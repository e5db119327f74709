"""The libcst transformer for all edits: it adds those that add, remove and wrap statements."""

from __future__ import annotations

import ast
import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import libcst as cst

from chainercompat.migration.editing import templates
from chainercompat.migration.editing.code import Code
from chainercompat.migration.editing.concrete import ConcreteTrees
from chainercompat.migration.editing.edits import (
    Comment,
    Edit,
    Insert,
    Line,
    ReplaceStatement,
    Wrap,
    lines_of,
)
from chainercompat.migration.editing.expressions import ExpressionTransformer
from chainercompat.migration.editing.spelling import Speller


class StatementTransformer(ExpressionTransformer):
    def __init__(self, trees: ConcreteTrees, speller: Speller, edits: Sequence[Edit]) -> None:
        super().__init__(trees, speller, edits)
        self._comments: dict[cst.CSTNode, list[cst.EmptyLine]] = defaultdict(list)
        for edit in edits:
            if isinstance(edit, Comment):
                lines = [cst.EmptyLine(comment=cst.Comment(text)) for text in edit.lines]
                self._comments[self._line_of(edit.node)] += self._trees.made_for(edit.node, lines)
        # Outermost first. Where two overlap in part, the shorter is cut in two.
        wraps = (edit for edit in edits if isinstance(edit, Wrap))
        self._wraps: dict[cst.CSTNode, list[Wrap]] = defaultdict(list)
        for wrap in sorted(wraps, key=lambda wrap: -len(wrap.statements) - (wrap.context is None)):
            for line in set(map(self._line_of, wrap.statements)):
                self._wraps[line].append(wrap)

    def _line_of(self, statement: ast.stmt) -> cst.CSTNode:
        ancestry = self._trees.ancestry(self._trees.find(statement))
        return next(node for node in ancestry if hasattr(node, "leading_lines"))

    def on_visit(self, node: cst.CSTNode) -> bool:
        return super().on_visit(node) and not _is_sequence(node)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if original_node not in self._paths:
            return original_node
        if isinstance(original_node, cst.IndentedBlock):
            updated_node = original_node.with_changes(body=self.block(original_node.body))
        elif _is_sequence(original_node):
            body = [new for old in original_node.body for new in self._on_shared_line(old)]
            updated_node = original_node.with_changes(body=body)
        if comments := self._comments.pop(original_node, None):  # Above a clause, such as `elif`.
            lines = [*original_node.leading_lines, *comments]
            updated_node = updated_node.with_changes(leading_lines=lines)
        return super().on_leave(original_node, updated_node)

    def block(self, statements: Sequence[Any], depth: int = 0) -> list[Any]:
        """The edited statements, with the comments and blank lines among them."""
        body: list[Any] = []
        for wraps, group in itertools.groupby(statements, lambda it: self._wraps[it][depth:][:1]):
            run = list(group)
            if not wraps:
                body += [new for old in run for new in (*old.leading_lines, *self._lines(old))]
                continue
            inner = self.block(run, depth + 1)
            if wraps[0].context is not None:
                above = len(run[0].leading_lines)
                header = Line(Code("with {}:", wraps[0].context))
                body += [*inner[:above], *self._new_lines([header], wraps[0].node)]
                del inner[:above]
            opened = cst.ensure_type(body[-1].body, cst.IndentedBlock)
            block = opened.with_changes(body=[*opened.body, *opened.footer, *inner], footer=())
            body[-1] = self._trees.changed(body[-1], body=block)
        return body

    def _lines(self, line: Any) -> list[Any]:
        """What a line or a compound statement becomes, without the lines that lead up to it."""
        is_alone = isinstance(line, cst.SimpleStatementLine) and len(line.body) == 1
        statement = line.body[0] if is_alone else line
        comments = self._comments.pop(line, [])
        if edit := next(iter(self._edits_of(statement, ReplaceStatement)), None):
            ending = self._source.rest_of_line(self._source.end(edit.node))
            comment = "".join(ending.partition("#")[1:])
            if edit.lines:
                new = self._new_lines(lines_of(edit), edit.node, ending)
            elif comment and "noqa" not in comment.lower():
                new = self._new_lines([Line(None, comment=comment)], edit.node)
            else:
                new = []
        else:
            new = [line.visit(self)]
            if line.leading_lines:
                new = [self._trees.changed(new[0], leading_lines=())]
        before, after = self._inserted(statement, True), self._inserted(statement, False)
        return [*comments, *before, *new, *after]

    def _on_shared_line(self, statement: Any) -> list[Any]:
        if edit := next(iter(self._edits_of(statement, ReplaceStatement)), None):
            new = _side_by_side(self._new_lines(lines_of(edit) or [Line("pass")], edit.node))
            new[-1] = self._trees.changed(new[-1], semicolon=statement.semicolon)
        else:
            new = [statement.visit(self)]
        before, after = self._inserted(statement, True), self._inserted(statement, False)
        return [*_side_by_side(before), *new, *_side_by_side(after)]

    def _inserted(self, statement: cst.CSTNode, before: bool) -> list[Any]:
        edits = (edit for edit in self._edits_of(statement, Insert) if edit.before == before)
        return [new for edit in edits for new in self._new_lines([Line(edit.code)], edit.node)]

    def _new_lines(self, lines: Sequence[Line], place: ast.stmt, ending: str = "") -> list[Any]:
        new = templates.statements(lines, ending, lambda part, least: self._new(part, place, least))
        return self._trees.made_for(place, new)


def _is_sequence(node: cst.CSTNode) -> bool:
    """Whether it holds statements: a block, or a line that they share."""
    if type(node) is cst.SimpleStatementLine:
        return len(node.body) > 1
    return type(node) in (cst.IndentedBlock, cst.SimpleStatementSuite)


def _side_by_side(lines: list[cst.CSTNode]) -> list[cst.BaseSmallStatement]:
    return [each for line in lines for each in cst.ensure_type(line, cst.SimpleStatementLine).body]
