"""The modules that one file needs from outside itself."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from chainercompat.environments.dependencies import package_names

_CATCH_A_FAILED_IMPORT = {"BaseException", "Exception", "ImportError", "ModuleNotFoundError"}
_ASK_WHICH_PYTHON = {"PY2", "PY3", "TYPE_CHECKING", "platform", "version_info"}
_IMPORT_FUNCTIONS = {"__import__", "import_module"}
# Each is shared by many packages, and can be imported when none of those can.
_NAMESPACES = {"google", "google.cloud", "ruamel", "zope"}
_EXITS = {"exit", "quit"}


class Import(NamedTuple):
    module: str  # The top-level name, or the first below a namespace: `google.protobuf`.
    line: int
    is_optional: bool  # The file goes on without it.


def imports_in(tree: ast.Module) -> list[Import]:
    found = [
        Import(_top_level(path), node.lineno, is_optional)
        for node, is_optional in _nodes(tree)
        if isinstance(node, (ast.Import, ast.ImportFrom, ast.Call))
        for path in _imported_paths(node)
    ]
    return sorted([*found, *_late_imports(tree)], key=lambda each: each.line)


def _nodes(tree: ast.Module) -> Iterator[tuple[ast.AST, bool]]:
    """Each node, and whether an import there may fail or be passed over."""
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    while pending:
        node, is_optional = pending.pop()
        yield node, is_optional
        guarded = _guarded_children(node)
        pending += [(it, is_optional or it in guarded) for it in ast.iter_child_nodes(node)]


def _guarded_children(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.Try) and any(map(_survives_a_failed_import, node.handlers)):
        return [*node.body, *node.orelse, *node.handlers]
    if isinstance(node, ast.If) and _names_in(node.test) & _ASK_WHICH_PYTHON:
        return [*node.body, *node.orelse]
    return []


def _survives_a_failed_import(handler: ast.ExceptHandler) -> bool:
    catches = handler.type is None or _names_in(handler.type) & _CATCH_A_FAILED_IMPORT
    last = handler.body[-1]
    calls = last.value if isinstance(last, ast.Expr) else None
    exits = isinstance(calls, ast.Call) and _last_name(calls.func) in _EXITS
    return bool(catches) and not exits and not isinstance(last, ast.Raise)


def _imported_paths(node: ast.Import | ast.ImportFrom | ast.Call) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [] if node.level else [f"{node.module}.{alias.name}" for alias in node.names]
    first = node.args[0] if node.args and _last_name(node.func) in _IMPORT_FUNCTIONS else None
    path = first.value if isinstance(first, ast.Constant) else None
    return [path] if isinstance(path, str) and path.partition(".")[0].isidentifier() else []


def _top_level(path: str) -> str:
    module, *rest = path.split(".")
    while rest and module in _NAMESPACES:
        module += f".{rest.pop(0)}"
    return module


def _late_imports(tree: ast.Module) -> Iterator[Import]:
    """What a library imports on the file's behalf, as `serializers.load_hdf5` does h5py."""
    libraries = package_names.LIBRARIES_WITH_LATE_IMPORTS
    uses: list[tuple[str, int]] = []
    bound = set()
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias, path in zip(node.names, _imported_paths(node)):
                if _top_level(path) in libraries:
                    bound.add(alias.asname or alias.name.partition(".")[0])
                    uses += [(part, node.lineno) for part in path.split(".")]
    for node in ast.walk(tree):
        if isinstance(node, (ast.Attribute, ast.Name)) and ("*" in bound or _root(node) in bound):
            uses.append((_last_name(node), node.lineno))
    for name, line in uses:
        if name in package_names.MODULE_BEHIND_NAME:
            yield Import(package_names.MODULE_BEHIND_NAME[name], line, is_optional=False)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return _last_name(node)


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _names_in(node: ast.AST) -> set[str]:
    return set(map(_last_name, ast.walk(node)))
