"""Code that chooses between Python 2 and 3 as it runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator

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
    """Leaves out what is under a test of the version, or under a flag that may be one."""
    flags, imported = set[str](), set[str]()
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.alias):
            imported.add(node.asname or node.name)
            flags.update([node.asname or node.name] if node.name in _VERSIONS else ())
        elif isinstance(node, ast.Assign) and _reads_version(node.value, flags):
            flags.update(target.id for target in node.targets if isinstance(target, ast.Name))
        test = node.test if isinstance(node, (ast.If, ast.IfExp)) else None
        is_chosen = test and (_reads_version(test, flags) or _root(test) in imported)
        if not is_chosen and not is_version_switch(node):
            yield node
            pending += reversed(list(ast.iter_child_nodes(node)))


def _reads_version(node: ast.expr, flags: set[str]) -> bool:
    return any(
        getattr(part, "attr", None) in _VERSIONS or getattr(part, "id", None) in flags
        for part in ast.walk(node)
    )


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
