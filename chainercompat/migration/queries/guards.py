"""Whether the author has already allowed for a name being missing, or for both Pythons.

A guard counts only if it tests what is at risk: the name itself, or its library's version.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration import api
from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.definitions import ingredients, returned_values
from chainercompat.migration.queries.syntax import imported_path, literal, short_name
from chainercompat.migration.rules.files import File
from chainercompat.migration.sources.switches import is_version_switch

PYTHON = "python"
# These have versions of their own. Any other module is taken to come with Python.
_LIBRARIES = frozenset(
    {"PIL", "chainer", "cupy", "cv2", "gym", "h5py", "imageio", "matplotlib", "nltk", "numpy"}
    | {"pandas", "scipy", "skimage", "sklearn", "tqdm", "yaml"}
)
_PYTHON_VERSIONS = (
    *("sys.version", "sys.hexversion", "platform.python_version"),
    *("six.PY", "future.utils.PY"),
)
_VERSION_LOOKUPS = ("pkg_resources.get_distribution", "importlib.metadata.version")
_IMPORT_ERRORS = frozenset({"builtins.ImportError", "builtins.ModuleNotFoundError"})
_LOOKUP_ERRORS = frozenset({"builtins.AttributeError", "builtins.NameError"})
_BEYOND = {ast.Gt: True, ast.GtE: True, ast.Lt: False, ast.LtE: False}
_IMPORTS = (ast.Import, ast.ImportFrom)


def is_guarded(node: ast.AST, file: File) -> bool:
    """For a mention, a call or an import of a library's name that some releases lack."""
    name = _name_at_risk(node, file)
    for part, guard in _enclosing(node, file):
        if isinstance(guard, (ast.If, ast.IfExp)) and part is not guard.test:
            is_else = part is guard.orelse or (type(guard) is ast.If and part in guard.orelse)
            # Only Chainer may be older than the code: the other libraries are today's.
            is_current = _library(name) != "chainer" and _holds_today(guard.test, file) is (
                not is_else
            )
            if _tests_version(guard.test, _library(name), file) and not is_current:
                return True
            if _probes(guard.test, name, not is_else, file):
                return True
        elif isinstance(guard, ast.Try) and _has_fallback(guard, part, node, file):
            return True
    return False


def python_switches(node: ast.AST, file: File) -> list[ast.AST]:
    """The `if six.PY2` and `try: .. except ImportError` round the node: they serve both."""
    found: list[ast.AST] = []
    for part, guard in _enclosing(node, file):
        if isinstance(guard, (ast.If, ast.IfExp)) and _tests_version(guard.test, PYTHON, file):
            found.append(guard)
        elif isinstance(guard, ast.Try) and is_version_switch(guard):
            tried = _libraries_in(guard.body, file)
            if part in guard.body or not tried or PYTHON in tried:
                found.append(guard)
    return found


def is_tried(member: ast.Attribute, file: File) -> bool:
    """Whether a `try` in the same function has another way for an object without this member."""
    for part, guard in _enclosing(member, file):
        if guard in file.module.scopes:
            break
        if isinstance(guard, ast.Try) and part in guard.body:
            types = (it for each in guard.handlers if each.type for it in ast.walk(each.type))
            if any(file.name_of(it) == "builtins.AttributeError" for it in types):
                return True
    return False


def _enclosing(node: ast.AST, file: File) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node round this one, after its child that holds this one."""
    return zip([node, *file.ancestors(node)], file.ancestors(node))


def _name_at_risk(node: ast.AST, file: File) -> str:
    if isinstance(node, ast.alias):
        return imported_path(node)
    return file.name_of(node.func if isinstance(node, ast.Call) else node) or ""


def _library(name: str) -> str:
    package = name.partition(".")[0]
    return package if package in _LIBRARIES else PYTHON


def _libraries_in(block: list[ast.stmt], file: File) -> set[str]:
    nodes = (node for statement in block for node in ast.walk(statement))
    return {_library(name) for node in nodes if (name := _name_at_risk(node, file))}


def parts_of_test(test: ast.expr, file: File) -> Iterator[tuple[ast.AST, File]]:
    """What a test is made of, also through flags and helpers such as `IS_OLD` and `is_old()`."""
    pending, seen = [(test, file)], set()
    while pending:
        for part, home in ingredients(*pending.pop()):
            yield part, home
            if isinstance(part, ast.Call) and not part.args and part not in seen:
                seen.add(part)
                pending += filter(None, returned_values(part, home))


def _tests_version(test: ast.expr, library: str, file: File) -> bool:
    known = file.ask(_tested_versions)
    if test not in known:
        known[test] = {_versioned(part, home) for part, home in parts_of_test(test, file)}
    return library in known[test]


def _holds_today(test: ast.expr, file: File) -> bool | None:
    """For a test that only asks whether a version is beyond some bound; else None."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        inner = _holds_today(test.operand, file)
        return None if inner is None else not inner
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return {"six.PY2": False, "six.PY3": True}.get(file.name_of(test) or "")
    is_version = any(_versioned(*part) for part in parts_of_test(test.left, file))
    return _BEYOND.get(type(test.ops[0])) if is_version else None


def _tested_versions(file: File) -> dict[ast.expr, set[str | None]]:
    """Filled by `_tests_version`, one test at a time."""
    return {}


def _versioned(node: ast.AST, file: File) -> str | None:
    """The library whose version the node is."""
    if isinstance(node, ast.Call) and node.args and file.name_of(node.func) in _VERSION_LOOKUPS:
        return literal(node.args[0])
    name = file.name_of(node) or ""
    if name.startswith(_PYTHON_VERSIONS):
        return PYTHON
    return name.partition(".")[0] if short_name(name) in ("__version__", "version") else None


def _probes(test: ast.expr, name: str, holds: bool, file: File) -> bool:
    """Whether a `hasattr` in the test decides on the name, in the branch where the test `holds`."""
    for call, home in parts_of_test(test, file):
        if not isinstance(call, ast.Call) or home.name_of(call.func) != "builtins.hasattr":
            continue
        owner = home.name_of(call.args[0]) if len(call.args) == 2 else None
        if owner is None or _library(owner) != _library(name):
            continue
        probed = f"{owner}.{literal(call.args[1])}"
        is_found = holds != isinstance(home.parent(call), ast.UnaryOp)
        # Where a name is missing, any other of that library may stand in for it.
        if not is_found or f"{name}.".startswith(f"{probed}.") or _dates_chainer(probed):
            return True
    return False


def _dates_chainer(path: str) -> bool:
    return len({api.release(major).resolve(path) is None for major in (1, 2, 7)}) > 1


def _has_fallback(guard: ast.Try, part: ast.AST, node: ast.AST, file: File) -> bool:
    """Whether the node is what a `try` probes for, or what it falls back on."""
    handlers = [part] if isinstance(part, ast.ExceptHandler) else guard.handlers
    types = (each for handler in handlers if handler.type for each in ast.walk(handler.type))
    caught = {file.name_of(each) for each in types}
    if caught.isdisjoint(_IMPORT_ERRORS | _LOOKUP_ERRORS):
        return False
    if isinstance(part, ast.ExceptHandler):
        is_related = _library(_name_at_risk(node, file)) in _libraries_in(guard.body, file)
        return is_related or not _bound(guard.body).isdisjoint(_bound([file.statement(node)]))
    if isinstance(node, ast.alias):
        return part in guard.body and not caught.isdisjoint(_IMPORT_ERRORS)
    imported = {
        name for each in guard.body if isinstance(each, _IMPORTS) for name in _bound([each])
    }
    if _root(node) in imported:
        return True
    is_probe = guard.body == [part] and part is file.statement(node)
    return is_probe and not caught.isdisjoint(_LOOKUP_ERRORS)


def _bound(block: list[ast.stmt]) -> set[str]:
    nodes = [node for statement in block for node in ast.walk(statement)]
    assigned = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    return assigned | {bound_name(node) for node in nodes if isinstance(node, ast.alias)}


def _root(node: ast.AST) -> str | None:
    """`np` for `np.random.rand(3)`."""
    while isinstance(node, (ast.Call, ast.Attribute)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", None)
