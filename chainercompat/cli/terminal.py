"""Colour and progress. rich is slow to import, so only a terminal pays for it."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import TextIO, TypeVar

T = TypeVar("T")
FEWEST_FOR_A_BAR = 10


def print_styled(lines: Iterable[Sequence[tuple[str, str]]], stream: TextIO) -> None:
    """Prints rows of (text, style). The text is never read as markup or as terminal codes."""
    rows = [[(_printable(text, stream), style) for text, style in line] for line in lines]
    if not stream.isatty():
        stream.writelines("".join(text for text, _ in row) + "\n" for row in rows)
    elif rows:
        from rich.console import Console
        from rich.text import Text

        text = Text("\n").join(Text.assemble(*row) for row in rows)
        Console(file=stream).print(text, soft_wrap=True)


def show_progress(message: str) -> None:
    if sys.stderr.isatty():
        print(message, file=sys.stderr)


def with_progress(items: Sequence[T], description: str) -> Iterable[T]:
    if len(items) < FEWEST_FOR_A_BAR or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)


def _printable(text: str, stream: TextIO) -> str:
    if not text.isprintable():
        text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
