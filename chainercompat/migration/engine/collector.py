"""Collects the rules' results for one file."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Any

from chainercompat.migration.editing.edits import (
    Edit,
    EditArgument,
    Insert,
    Line,
    MoveImport,
    Rename,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    leaves,
    names_a_shim,
)
from chainercompat.migration.editing.source import first_line
from chainercompat.migration.editing.units import unit_of
from chainercompat.migration.model import Finding, Tier
from chainercompat.migration.rules import Fallback, File, Fix, Manual, Note
from chainercompat.migration.rules.directives import todo_comment
from chainercompat.migration.sources import Document


class Collector:
    """Sorts what the rules say of one file into edits, TODO comments, findings and notes.

    `refused` says why the editor cannot edit the statements that begin on certain lines.
    """

    def __init__(self, file: File, document: Document, refused: Mapping[int, str]) -> None:
        self._refused = refused
        self._file = file
        self._document = document
        self.edits: list[Edit] = []
        self.notes: set[str] = set()
        self._fallbacks: list[tuple[str, Fix]] = []
        self._reported: set[ast.AST] = set()
        self._commented: set[tuple[int, str, str]] = set()
        todos = [todo for todo in file.directives.todos if file.project.options.enables(todo.rule)]
        self._has_todo = {(todo.next_line, todo.rule) for todo in todos}
        self.findings = [
            Finding(document.locate(todo.line, todo.column), todo.rule, todo.message, Tier.MANUAL)
            for todo in todos
        ]

    def take(self, rule: str, result: Fix | Note | Fallback) -> None:
        if isinstance(result, Fallback):
            self._fallbacks.append((rule, result.result))
            return
        if isinstance(result, Note):
            self.notes.add(result.text)
            return
        if self._file.directives.ignores(result.node, rule):
            return
        tier = Tier.SHIM if any(map(names_a_shim, result.edits)) else Tier.PLAIN
        if tier is Tier.SHIM and self._file.plain:
            result = Manual(
                result.node, f"needs chainercompat, so --plain left it: {result.message}"
            )
        elif result.edits and not self._is_where_ast_says(result.node):
            result = Manual(result.node, f"in an f-string, to be done by hand: {result.message}")
        elif self._refused and (cause := self._refusal_of(result)):
            result = Manual(result.node, f"{cause}, so do it by hand: {result.message}")
        if isinstance(result, Manual):
            tier = Tier.MANUAL
            self._reported.add(result.node)
            if not self._leave_todo(rule, result):
                return
        self.edits += result.edits
        node = self._positioned(result.node)
        line = getattr(node, "lineno", 1)
        column = self._file.source.column(line, getattr(node, "col_offset", 0))
        self.findings.append(
            Finding(self._document.locate(line, column), rule, result.message, tier)
        )

    def take_fallbacks(self) -> None:
        due = [(rule, each) for rule, each in self._fallbacks if not self._is_settled(each)]
        for rule, result in due:
            self.take(rule, result)

    def _is_settled(self, result: Fix) -> bool:
        node, file = result.node, self._file
        if isinstance(result, Manual) and not self._reported.isdisjoint((node, file.parent(node))):
            return True
        around = {node, *file.ancestors(node)}
        for edit in self.edits:
            if isinstance(edit, (Replace, ReplaceStatement, MoveImport)):
                old: ast.AST | None = edit.node
            else:
                old = _argument_left_out(edit) if isinstance(edit, EditArgument) else None
            if old in around and around.isdisjoint(leaves(edit)):
                return True
        return False

    def _refusal_of(self, result: Fix) -> str | None:
        """A fix can be left out alone if it changes only expressions of the refused statement.

        Code elsewhere may count on a new block, statement, import or signature.
        """
        lines = {unit_of(edit.node, self._file.source).first for edit in result.edits}
        is_local = len(lines) == 1 and all(map(_changes_an_expression, result.edits))
        return self._refused.get(lines.pop()) if is_local else None

    def _positioned(self, node: ast.AST) -> Any:
        places = (each for each in self._file.ancestors(node) if hasattr(each, "lineno"))
        return node if hasattr(node, "lineno") else next(places, node)

    def _is_where_ast_says(self, node: ast.AST) -> bool:
        """Before Python 3.12, positions in an f-string of several lines are guesses."""
        if not self._file.nodes(ast.JoinedStr):
            return True
        strings = [each for each in self._file.ancestors(node) if isinstance(each, ast.JoinedStr)]
        if not strings:
            return True
        try:
            return ast.unparse(ast.parse(f"({self._file.source.of(node)})")) == ast.unparse(node)
        except (SyntaxError, ValueError, IndexError):
            return False

    def _leave_todo(self, rule: str, result: Manual) -> bool:
        """False if a TODO from an earlier run already reports it."""
        if isinstance(result.node, ast.Module):
            return True
        source = self._file.source
        statement = self._file.statement(result.node)
        line = first_line(statement)
        if result.edits and (line, rule, result.message) not in self._commented:
            self._commented.add((line, rule, result.message))
            width = (source.line_limit or 100) - len(source.indent(line))
            lines = todo_comment(rule, result.message, max(width, 60))
            self.edits += [Insert(statement, Line(None, comment=it), before=True) for it in lines]
        return bool(result.edits) or (line, rule) not in self._has_todo


def _changes_an_expression(edit: Edit) -> bool:
    if isinstance(edit, Rename):
        return isinstance(edit.node, (ast.Attribute, ast.keyword))
    return isinstance(edit, (Replace, ReplaceOperator, EditArgument))


def _argument_left_out(edit: EditArgument) -> ast.expr | None:
    """The user's argument that the edit drops or replaces."""
    given = dict(zip(edit.slots, edit.node.args)) | {k.arg: k.value for k in edit.node.keywords}
    return given.get(edit.name) if edit.drop or edit.code is not None else None
