"""A file's text: where its nodes are, and the style that new code must follow."""

from __future__ import annotations

import ast
import bisect
import functools
import itertools
from collections import Counter
from typing import Any

from chainercompat.migration.inference.scopes import ParsedModule, parent_of

_SAMPLE = 8000  # Characters that are enough to show a habit.
_LINE_LIMITS = (79, 100, 120)


class Source:
    def __init__(self, text: str, module: ParsedModule) -> None:
        self.text = text
        self.module = module
        self.lines = text.split("\n")
        self._starts = [0, *itertools.accumulate([len(line) + 1 for line in self.lines])]

    def column(self, line: int, byte_column: int) -> int:
        """`ast` counts columns in UTF-8 bytes."""
        text = self.lines[line - 1]
        return byte_column if text.isascii() else len(text.encode()[:byte_column].decode())

    def start(self, node: Any) -> int:
        return self._starts[node.lineno - 1] + self.column(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._starts[node.end_lineno - 1] + self.column(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def line_start(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.text))

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def indent(self, line: int) -> str:
        return indent_of(self.lines[line - 1])

    def rest_of_line(self, offset: int) -> str:
        return self.text[offset : self._starts[self.line_at(offset)] - 1]

    def touches_word(self, node: ast.expr) -> bool:
        """As the list does in `return[x]`. A generator may seem to, by a call's parentheses."""
        if isinstance(node, ast.GeneratorExp) and isinstance(parent_of(node), ast.Call):
            return False
        return self.text[self.start(node) - 1].isalpha() or self.text[self.end(node)].isalpha()

    def begins_line(self, statement: ast.stmt) -> bool:
        before = self.text[self.line_start(statement.lineno) : self.start(statement)]
        previous = self.lines[statement.lineno - 2] if statement.lineno > 1 else ""
        is_continued = previous.endswith("\\") and "#" not in previous
        return not before.strip() and not is_continued

    def stands_alone(self, statement: ast.stmt) -> bool:
        """Whether the statement shares its lines with no other, nor with a block's header."""
        after = self.rest_of_line(self.end(statement)).lstrip("; \t")
        return self.begins_line(statement) and after[:1] in ("", "#")

    @functools.cached_property
    def indent_unit(self) -> str:
        units: Counter[str] = Counter()
        kinds: Any = (ast.FunctionDef, ast.ClassDef, ast.If, ast.For)
        for node in itertools.chain(*map(self.module.nodes, kinds)):
            outer, inner = self.indent(node.lineno), self.indent(node.body[0].lineno)
            if self.begins_line(node.body[0]) and "\f" not in outer + inner:
                units[inner[len(outer) :]] += 1
        return max(units, key=units.__getitem__, default="    ")

    @functools.cached_property
    def quote(self) -> str:
        last_line = self.line_at(_SAMPLE)
        literals = (node for node in self.module.nodes(ast.Constant) if node.lineno <= last_line)
        endings = (self.of(node)[-3:] for node in literals)
        quotes = Counter(ending[-1:] for ending in endings if ending != ending[-1:] * 3)
        return '"' if quotes['"'] > quotes["'"] else "'"

    @functools.cached_property
    def line_limit(self) -> int | None:
        """The width that the file's author kept to, give or take a few lines."""
        widths = sorted(map(len, self.lines), reverse=True)
        return next((n for n in _LINE_LIMITS if widths[len(widths) // 50] <= n), None)


def first_line(statement: ast.stmt) -> int:
    decorators = getattr(statement, "decorator_list", None)
    return decorators[0].lineno if decorators else statement.lineno


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t\f"))]
