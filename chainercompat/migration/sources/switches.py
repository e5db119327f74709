"""Code that chooses between Python 2 and 3 as it runs."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from typing import Any

# As `sys`, `platform` and `six` call them.
_VERSIONS = {"PY2", "PY3", "PY34", "hexversion", "version_info"}
_VERSIONS |= {"python_version", "python_version_tuple"}
_IMPORT_GUARDS = {"AttributeError", "ImportError", "ModuleNotFoundError", "NameError"}


def is_version_switch(node: ast.AST) -> bool:
    """Whether this is a `try: .. except ImportError` or the like, which serves both."""
    if not isinstance(node, ast.Try):
        return False
    caught = {name for it in node.handlers if it.type for name in _names_in(it.type)}
    probes = all(isinstance(it, (ast.Import, ast.ImportFrom)) or _is_alias(it) for it in node.body)
    return bool(node.handlers) and (
        probes or (len(node.body) == 1 and bool(caught & _IMPORT_GUARDS))
    )


def unconditional_nodes(tree: ast.Module) -> Iterator[ast.AST]:
    """Leaves out what is under a test of the version, or under a flag that may be one.

    Constants are left out too, since they are half of some trees and show nothing.
    """
    flags, imported = set[str](), set[str]()
    pending: list[Any] = [tree]
    while pending:
        node = pending.pop()
        kind = type(node)
        if kind is ast.alias:
            imported.add(node.asname or node.name)
            flags.update([node.asname or node.name] if node.name in _VERSIONS else ())
        elif kind is ast.Assign:
            names = [target.id for target in node.targets if isinstance(target, ast.Name)]
            flags.update(names if names and _reads_version(node.value, flags) else ())
        elif kind is ast.If or kind is ast.IfExp:
            if _reads_version(node.test, flags) or _root(node.test) in imported:
                continue
        elif kind is ast.Constant or (kind is ast.Try and is_version_switch(node)):
            continue
        yield node
        pending += _children(node)


def _children(node: ast.AST) -> list[ast.AST]:
    """Last first. Every tree is walked, and `ast.iter_child_nodes` is slow."""
    found: list[ast.AST] = []
    for name in _fields_from_last(node._fields):
        child = getattr(node, name)
        if type(child) is list:
            found += [each for each in reversed(child) if isinstance(each, ast.AST)]
        elif isinstance(child, ast.AST):
            found.append(child)
    return found


@functools.cache
def _fields_from_last(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in reversed(fields) if name not in ("attr", "ctx", "id"))


def _reads_version(node: ast.expr, flags: set[str]) -> bool:
    pending: list[Any] = [node]
    while pending:
        part = pending.pop()
        if getattr(part, "attr", None) in _VERSIONS or getattr(part, "id", None) in flags:
            return True
        pending += _children(part)
    return False


def _root(test: ast.expr) -> str | None:
    """`compat` for `compat.flag` and `not compat.flag`; `flag` for `flag`."""
    test = test.operand if isinstance(test, ast.UnaryOp) else test
    return getattr(test.value if isinstance(test, ast.Attribute) else test, "id", None)


def _is_alias(node: ast.stmt) -> bool:
    return isinstance(node, (ast.Assign, ast.Expr)) and isinstance(node.value, ast.Name)


def _names_in(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, (ast.Name, ast.Attribute)):
            yield part.id if isinstance(part, ast.Name) else part.attr
