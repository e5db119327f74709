"""Just enough lexing to find one's way in text that Python 3 cannot tokenize."""

from __future__ import annotations

import re

COMMENT = r"#[^\n]*"
STRING = "|".join(
    [rf"{q * 3}[^{q}\\]*(?:(?:\\[\s\S]|{q}(?!{q}{q}))[^{q}\\]*)*(?:{q * 3}|\\?\Z)" for q in "'\""]
    + [rf"{q}[^{q}\\\n]*(?:\\[\s\S][^{q}\\\n]*)*{q}?" for q in "'\""]
)
COMMENT_OR_STRING = re.compile(f"{COMMENT}|{STRING}")
_STRUCTURE = re.compile(rf"{COMMENT}|{STRING}|\\\n|[][(){{}}\n]")


def split_lines(text: str) -> list[str]:
    """The lines of text that ends in a newline. `str.splitlines` would break at form feeds too."""
    return text.split("\n")[:-1]


def comments_in(text: str) -> list[str]:
    return [token for token in COMMENT_OR_STRING.findall(text) if token.startswith("#")]


def end_of_statement(text: str, start: int) -> int:
    """The offset just past the logical line that begins at `start`."""
    depth = 0
    for match in _STRUCTURE.finditer(text, start):
        token = match.group()
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        elif token == "\n" and depth <= 0:
            return match.end()
    return len(text)


def position(text: str, offset: int) -> tuple[int, int]:
    """The line, from 1, and the column, from 0, of an offset."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset) - 1
