"""Limits on size and nesting, set above real code and below what the parsers survive."""

from __future__ import annotations

import ast
import re
import sys
from itertools import accumulate

from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.lexing import COMMENT, STRING, position

MEGABYTE = 1_000_000
MAX_SOURCE_BYTES = 5 * MEGABYTE
MAX_NOTEBOOK_BYTES = 200 * MEGABYTE  # Nearly all of a large notebook is images in its outputs.
MAX_DEPTH = 1000
TOO_DEEP = f"the code is nested more than {MAX_DEPTH:,} levels deep; split the longest expression"

_CRASHING_CHAIN = 5 * MAX_DEPTH
_LINK = re.compile(rf"{COMMENT}|{STRING}|\\\n|[,\n)\]}}]|(?P<link>[-+*/%@&|^<>.(\[{{])")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(f"larger than the limit of {limit // MEGABYTE} MB; split it or exclude it")


def check_chains(text: str) -> None:
    """Python 3.9 and 3.10 crash on a long enough `a + b + ..`, before its depth can be measured."""
    if sys.version_info >= (3, 11) or len(text) < 4 * _CRASHING_CHAIN:
        return
    links = [0]  # For each open bracket, the operators since the last comma.
    for match in _LINK.finditer(text):
        token = match.group()
        if token == "," or (token == "\n" and len(links) == 1):
            links[-1] = 0
        elif token in (")", "]", "}"):
            links = links[:-1] or [0]
        elif match["link"]:
            links[-1] += 1
            if links[-1] > _CRASHING_CHAIN or len(links) > MAX_DEPTH:
                raise Refusal(TOO_DEEP, position(text, match.start())[0])
            links += [0] * (token in "([{")


def check_depth(tree: ast.Module, text: str) -> None:
    """Each level takes a character at least, so only the few long nodes need a visit."""
    line_ends = [0, *accumulate(map(len, text.split("\n")))]
    pending: list[tuple[ast.AST, int, int]] = [(tree, 0, 1)]
    while pending:
        node, depth, line = pending.pop()
        if depth > MAX_DEPTH:
            raise Refusal(TOO_DEEP, line)
        if isinstance(node, (ast.stmt, ast.expr)):
            line = (getattr(node, "decorator_list", None) or [node])[0].lineno
            if depth + line_ends[node.end_lineno or line] - line_ends[line - 1] < MAX_DEPTH:
                continue
        pending += [(child, depth + 1, line) for child in ast.iter_child_nodes(node)]
