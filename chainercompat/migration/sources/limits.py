"""Limits on size and nesting, set above real code and below what the parsers survive."""

from __future__ import annotations

import ast
from itertools import accumulate

from chainercompat.migration.sources.errors import Refusal

MEGABYTE = 1_000_000
MAX_SOURCE_BYTES = 5 * MEGABYTE
MAX_NOTEBOOK_BYTES = 200 * MEGABYTE  # Nearly all of a large notebook is images in its outputs.
MAX_DEPTH = 1000
TOO_DEEP = f"the code is nested more than {MAX_DEPTH:,} levels deep; split the longest expression"


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(f"larger than the limit of {limit // MEGABYTE} MB; split it or exclude it")


def check_depth(tree: ast.Module, text: str) -> None:
    """Each level takes a character at least, so only the few long nodes need a visit."""
    line_ends = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pending: list[tuple[ast.AST, int, int]] = [(tree, 0, 1)]
    while pending:
        node, depth, line = pending.pop()
        if depth > MAX_DEPTH:
            raise Refusal(TOO_DEEP, line)
        if isinstance(node, (ast.stmt, ast.expr)):
            line = min([node, *getattr(node, "decorator_list", ())], key=_first_line).lineno
            if depth + line_ends[node.end_lineno or line] - line_ends[line - 1] < MAX_DEPTH:
                continue
        pending += [(child, depth + 1, line) for child in ast.iter_child_nodes(node)]


def _first_line(node: ast.stmt | ast.expr) -> int:
    return node.lineno
