"""Code that chooses between Python 2 and 3 as it runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator

_VERSION_WORDS = ("PY2", "PY3", "version_info", "python_version")
_IMPORT_GUARDS = {"AttributeError", "ImportError", "ModuleNotFoundError", "NameError"}


def is_version_switch(node: ast.AST) -> bool:
    """Whether this is an `if six.PY2` or a `try: .. except ImportError`, which serve both."""
    if isinstance(node, (ast.If, ast.IfExp)):
        return any(word in name for name in _names_in(node.test) for word in _VERSION_WORDS)
    if not isinstance(node, ast.Try):
        return False
    caught = {name for it in node.handlers if it.type for name in _names_in(it.type)}
    probes = all(isinstance(it, (ast.Import, ast.ImportFrom)) or _is_alias(it) for it in node.body)
    return bool(node.handlers) and (
        probes or (len(node.body) == 1 and bool(caught & _IMPORT_GUARDS))
    )


def unconditional_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if not is_version_switch(node):
            yield node
            pending += ast.iter_child_nodes(node)


def _is_alias(node: ast.stmt) -> bool:
    return isinstance(node, (ast.Assign, ast.Expr)) and isinstance(node.value, ast.Name)


def _names_in(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, (ast.Name, ast.Attribute)):
            yield part.id if isinstance(part, ast.Name) else part.attr
