"""Carries the comments and blank lines among keyword arguments over to statements."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from chainercompat.migration.editing.source import Source
from chainercompat.migration.rules import Line


def has_hidden_comment(keyword: ast.keyword, source: Source) -> bool:
    """One inside the parentheses round a value, which has no place to go."""
    before = source.text[source.start(keyword) : source.start(keyword.value)]
    return "#" in before + source.text[source.end(keyword.value) : source.end(keyword)]


def with_comments(call: ast.Call, head: Line, body: Sequence[Line], source: Source) -> list[Line]:
    """`head` stands for the opening parenthesis, and `body[i]` for keyword i."""
    starts = [source.end([call.func, *call.args][-1]), *map(source.end, call.keywords)]
    ends = [*map(source.start, call.keywords), source.end(call)]
    lines = []
    for line, start, end in zip([head, *body], starts, ends):
        same_line, *between = source.text[start:end].split("\n")
        code, mark, comment = same_line.partition("#")
        space = code[len(code.rstrip()) :] or "  "
        lines.append(replace(line, comment=space + mark + comment) if mark else line)
        for text in map(str.strip, between[:-1]):
            is_inner = line is not head and end != ends[-1]
            if "#" in text or (is_inner and not text):
                lines.append(Line(None, depth=1, comment=text.lstrip(", ")))
    return lines
