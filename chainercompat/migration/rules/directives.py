"""The comments that speak to us: `chainercompat: ignore[rule]` and `TODO(chainercompat): ..`."""

from __future__ import annotations

import ast
import re
import textwrap
from collections import defaultdict
from typing import NamedTuple

from chainercompat.migration.editing.source import first_line
from chainercompat.migration.inference.scopes import ParsedModule, parent_of
from chainercompat.migration.sources.lexing import COMMENT, STRING

_IGNORE = re.compile(r"#\s*chainercompat:\s*ignore\b\s*(?:\[([^\]]*)\]?)?")
_TODO = re.compile(r"#\s*TODO\(chainercompat\):\s*(?:([\w-]+):)?\s*(.*(?:\n[ \t]*#   .*)*)")
_TOKEN = re.compile(rf"(?P<comment>{COMMENT})|{STRING}|\n")
_EVERY_RULE = "*"


class TodoComment(NamedTuple):
    line: int
    column: int
    rule: str
    message: str
    next_line: int  # The line of the code that it is about.


class Directives:
    def __init__(self, text: str, module: ParsedModule) -> None:
        self.todos: list[TodoComment] = []
        self.named_rules: dict[str, int] = {}  # With the line that names each.
        self._module = module
        self._ignored: dict[int, set[str]] = defaultdict(set)
        if "chainercompat:" in text or "(chainercompat)" in text:
            self._read(text)

    def _read(self, text: str) -> None:
        lines, line = text.split("\n"), 1
        for token in _TOKEN.finditer(text):
            if token.lastgroup == "comment" and "chainercompat" in token[0]:
                # On a line of its own, a comment is about the next line of code.
                code = (n for n in range(line, len(lines)) if lines[n - 1].strip()[:1] not in "#")
                about = next(code, line)
                if ignore := _IGNORE.search(token[0]):
                    names = _named_rules(ignore)
                    self.named_rules.update(dict.fromkeys(names, line))
                    self._ignored[about].update(names or [_EVERY_RULE])
                elif todo := _TODO.match(text, token.start()):
                    message = re.sub(r"\s*\n\s*#\s*", " ", todo[2])
                    column = len(lines[line - 1]) - len(token[0])
                    self.todos.append(TodoComment(line, column, todo[1] or "todo", message, about))
            line += token[0].count("\n")

    def has_todo(self, rule: str) -> bool:
        return any(todo.rule == rule for todo in self.todos)

    def ignores(self, node: ast.AST, rule: str) -> bool:
        """A comment on any line of a statement covers it; one on a header, the whole block."""
        while self._ignored and node is not self._module.tree:
            if isinstance(node, ast.stmt):
                body = getattr(node, "body", None)
                last = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno or 0
                for line in range(first_line(node), last + 1):
                    if not self._ignored.get(line, set()).isdisjoint((rule, _EVERY_RULE)):
                        return True
            node = parent_of(node)
        return False


def line_ignores(line: str, rule: str) -> bool:
    """For a file that is not Python, where a comment covers its own line."""
    ignore = _IGNORE.search(line)
    return ignore is not None and rule in (_named_rules(ignore) or [rule])


def _named_rules(ignore: re.Match[str]) -> list[str]:
    return (ignore[1] or "").replace(",", " ").split()


def todo_comment(rule: str, message: str, width: int) -> list[str]:
    return textwrap.wrap(
        message,
        width,
        initial_indent=f"# TODO(chainercompat): {rule}: ",
        subsequent_indent="#   ",
        break_long_words=False,
        break_on_hyphens=False,
    )
