"""Indentation that only makes sense if a tab is eight columns wide, as it was to Python 2."""

from __future__ import annotations

import re

from chainercompat.migration.sources.changes import PYTHON2_SYNTAX, Change
from chainercompat.migration.sources.lexing import end_of_statement, position

_TAB_WIDTH = 8
_INDENT = re.compile(r"(?:[ \t]*\f)*([ \t]*)(?=[^\s#])")


def untangle(text: str) -> tuple[str, list[Change]]:
    """Indent with tabs alone where they prevail and fit, else with spaces alone."""
    indents = _indents(text) if "\t" in text else []
    if _consistent([match[1] for match in indents]):
        return text, []
    widths = [_width(match[1]) for match in indents]
    with_tabs = sum("\t" in match[1] for match in indents)
    with_spaces = sum(" " in match[1] for match in indents)
    use_tabs = with_tabs > with_spaces and not any(width % _TAB_WIDTH for width in widths)
    pieces, done, offsets = [], 0, []
    for match, width in zip(indents, widths):
        indent = "\t" * (width // _TAB_WIDTH) if use_tabs else " " * width
        if indent != match[1]:
            pieces += [text[done : match.start(1)], indent]
            done = match.end(1)
            offsets.append(match.start(1))
    if not offsets:
        return text, []
    message = "Python 3 refuses indentation that mixes tabs and spaces"
    change = Change(*position(text, offsets[0]), PYTHON2_SYNTAX, message)
    return "".join(pieces) + text[done:], [change]


def _indents(text: str) -> list[re.Match[str]]:
    found, start = [], 0
    while start < len(text):
        if match := _INDENT.match(text, start):
            found.append(match)
        start = end_of_statement(text, start)
    return found


def _width(indent: str) -> int:
    return len(indent.expandtabs(_TAB_WIDTH))


def _consistent(indents: list[str]) -> bool:
    """Python 3's test: the blocks are the same whether a tab is one column wide or eight."""
    blocks = [""]
    for indent in indents:
        while _width(indent) < _width(blocks[-1]):
            blocks.pop()
        if _width(indent) > _width(blocks[-1]):
            if len(indent) <= len(blocks[-1]):
                return False
            blocks.append(indent)
        elif len(indent) != len(blocks[-1]):
            return False
    return True
