"""Brings the text of any Python from 2.7 on to a form that today's `ast` reads."""

from __future__ import annotations

import ast
import symtable
import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chainercompat.migration.sources import limits, reserved, tabs
from chainercompat.migration.sources.changes import Change
from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.lexing import position

# Python 3.14 would take Python 2's `except X, e` for a pair of exception types.
_GRAMMAR = min(sys.version_info[:2], (3, 13))


class Modern(NamedTuple):
    text: str
    tree: ast.Module
    origins: Sequence[int]  # For each line of `text`, the line of the old text it came from.
    changes: Sequence[Change] = ()


def modernize(text: str) -> Modern:
    if "\0" in text:
        raise Refusal(
            "not Python source: it holds a null byte", position(text, text.index("\0"))[0]
        )
    same_lines = range(1, text.count("\n") + 1)
    tree = _parse_if_python3(text)
    if tree:
        return Modern(text, tree, same_lines)
    text, renames = reserved.rename(text)
    text, indents = tabs.untangle(text)
    changes = renames + indents
    tree = _parse_if_python3(text) if changes else None
    if tree:
        return Modern(text, tree, same_lines, changes)
    return _from_python2(text, changes)


def is_valid(text: str) -> bool:
    """Half the cost of `parse`, since it builds no tree. It refuses a little more."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            symtable.symtable(text, "<edited>", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return True


def parse(text: str) -> ast.Module:
    limits.check_chains(text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, feature_version=_GRAMMAR)
    except (RecursionError, MemoryError):
        raise Refusal(limits.TOO_DEEP) from None
    except ValueError as error:
        raise Refusal(f"not Python source: {error}") from None
    limits.check_depth(tree, text)
    return tree


def _from_python2(text: str, changes: list[Change]) -> Modern:
    from chainercompat.migration.sources import python2  # Loading fissix is slow.

    origins: Sequence[int] = range(1, text.count("\n") + 1)
    try:
        text, origins, converted = python2.convert(text)
    except python2.NotPython2 as error:
        converted, stuck_at = [], error.line
    else:
        stuck_at = 0
    try:
        return Modern(text, parse(text), origins, changes + converted)
    except SyntaxError as error:
        line = origins[min(error.lineno or 1, len(origins)) - 1]
        # The grammar that read further is the one that the file was written in.
        if stuck_at > line:
            raise Refusal("invalid Python 2 syntax", min(stuck_at, len(origins))) from None
        raise Refusal(f"not valid in Python 2 or 3: {error.msg}", line) from None


def _parse_if_python3(text: str) -> ast.Module | None:
    try:
        tree = parse(text)
    except SyntaxError:
        return None
    if ("print" in text or "exec" in text) and any(map(_is_old_statement, _expressions(tree))):
        return None
    return tree


def _expressions(tree: ast.Module) -> Iterator[ast.expr]:
    """The expressions that stand as statements."""
    pending: list[ast.AST] = list(tree.body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr):
            yield node.value
        elif hasattr(node, "body"):
            for block in ("body", "orelse", "handlers", "finalbody"):
                pending += getattr(node, block, ())


def _is_old_statement(node: ast.expr) -> bool:
    """`print >>f, x`, `print ("%d") % n` and `exec(code) in scope` parse, and then fail."""
    if isinstance(node, ast.Tuple) and node.elts:
        node = node.elts[0]
    if isinstance(node, ast.Compare):
        return is_call_of(node.left, "exec")
    while True:
        if isinstance(node, ast.BinOp):
            node = node.left
        elif isinstance(node, ast.Subscript):
            node = node.value
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            node = node.func.value
        else:
            return False
        if is_call_of(node, "print") or (isinstance(node, ast.Name) and node.id == "print"):
            return True


def future_features(tree: ast.Module) -> set[str]:
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    return {alias.name for node in imports if node.module == "__future__" for alias in node.names}


def is_call_of(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name
