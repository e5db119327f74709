"""A file's text: where its nodes are, and the style that new code must follow."""

from __future__ import annotations

import ast
import bisect
import functools
import itertools
import re
from collections import Counter
from typing import Any

STRING = "|".join(
    [rf"{q * 3}[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*{q * 3}" for q in "'\""]
    + [rf"{q}[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "'\""]
)
TOKEN = re.compile(
    rf"""(?=['"\#()\[\]{{}},\\\n])  # Fails fast on other characters.
    (?:(?P<string>{STRING})|(?P<comment>\#[^\n]*)|(?P<open>[(\[{{])|(?P<close>[)\]}}])
    |(?P<comma>,)|(?P<joined>\\\n)|(?P<newline>\n))""",
    re.VERBOSE | re.DOTALL,
)
TEXT = re.compile(rf"{STRING}|#[^\n]*", re.DOTALL)  # Strings and comments.
_BLOCK_OPENING = re.compile(r"^([ \t]*)(?:def|class|if|for) .*:\n\1([ \t]+)[^\s#]", re.MULTILINE)
_SAMPLE = 8000  # Characters that are enough to show a habit.
_LINE_LIMITS = (79, 100, 120)


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self._is_ascii = text.isascii()
        self.lines = text.split("\n")
        self._starts = [0, *itertools.accumulate([len(line) + 1 for line in self.lines])]

    def column(self, line: int, byte_column: int) -> int:
        """`ast` counts columns in UTF-8 bytes."""
        text = self.lines[line - 1]
        return byte_column if text.isascii() else len(text.encode()[:byte_column].decode())

    def start(self, node: Any) -> int:
        line, column = node.lineno, node.col_offset
        return self._starts[line - 1] + (column if self._is_ascii else self.column(line, column))

    def end(self, node: Any) -> int:
        line, column = node.end_lineno, node.end_col_offset
        return self._starts[line - 1] + (column if self._is_ascii else self.column(line, column))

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

    def stands_alone(self, statement: ast.stmt) -> bool:
        """Whether the statement shares its lines with no other, nor with a block's header."""
        before = self.text[self.line_start(statement.lineno) : self.start(statement)]
        after = self.rest_of_line(self.end(statement)).lstrip("; \t")
        previous = self.lines[statement.lineno - 2] if statement.lineno > 1 else ""
        is_continued = previous.endswith("\\") and "#" not in previous
        return not before.strip() and after[:1] in ("", "#") and not is_continued

    def next_token(self, offset: int, wanted: str) -> int:
        """The offset of the next `wanted` that is in no comment. No string may come before it."""
        found = re.compile(rf"(?:#[^\n]*\n|[^#])*?(?={re.escape(wanted)})").match(self.text, offset)
        assert found, wanted
        return found.end()

    @functools.cached_property
    def indent_unit(self) -> str:
        units = Counter(match[2] for match in _BLOCK_OPENING.finditer(self.text))
        return units.most_common(1)[0][0] if units else "    "

    @functools.cached_property
    def quote(self) -> str:
        texts = TEXT.findall(self.text, 0, _SAMPLE)
        quotes = Counter(text[0] for text in texts if text[:3] != text[0] * 3)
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
    return line[: len(line) - len(line.lstrip(" \t"))]
