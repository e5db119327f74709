"""What shows that a file runs on only one of Python 2 and Python 3."""

from __future__ import annotations

import ast
import re
from pathlib import Path

from chainercompat.migration.model import Detected
from chainercompat.migration.sources.changes import PYTHON2_SYNTAX
from chainercompat.migration.sources.document import Document, read
from chainercompat.migration.sources.errors import SourceError
from chainercompat.migration.sources.lexing import end_of_statement
from chainercompat.migration.sources.switches import unconditional_nodes
from chainercompat.migration.sources.syntax import future_features, is_call_of

_OLD_BUILTINS = {"basestring", "execfile", "raw_input", "unichr", "unicode", "xrange"}
_OLD_METHODS = {"has_key", "iteritems", "iterkeys", "itervalues"}
_OLD_MODULES = {
    *("BaseHTTPServer", "ConfigParser", "Queue", "SocketServer", "StringIO", "Tkinter"),
    *("__builtin__", "cPickle", "cStringIO", "httplib", "urllib2", "urlparse"),
}
_OLD_ITERTOOLS = {"ifilter", "imap", "izip", "izip_longest"}
_INDEXED_VIEW = re.compile(r"s *\(\s*(?:#|\)[\s\\)]*[\[#])")
_RANGE = re.compile(r"range *\(")
_NEW_MODULES = {
    *("_pickle", "asyncio", "configparser", "dataclasses", "http.client", "http.server"),
    *("queue", "socketserver", "tkinter", "urllib.error", "urllib.parse", "urllib.request"),
}
_NEW_SYNTAX = {
    ast.AnnAssign: "an annotation",
    ast.AsyncFunctionDef: "a coroutine",
    ast.JoinedStr: "an f-string",
    ast.MatMult: "the @ operator",
    ast.NamedExpr: "the := operator",
    ast.Nonlocal: "`nonlocal`",
    ast.YieldFrom: "`yield from`",
}


def has_python2_syntax(document: Document) -> bool:
    return any(finding.rule == PYTHON2_SYNTAX for finding in document.conversions)


def python2_trait(document: Document) -> Detected | None:
    file = document.path.name
    if has_python2_syntax(document):
        return Detected(2, f"{file} has Python 2 syntax")
    if document.path.name == "__init__.py" and (sibling := _implicit_import(document)):
        return Detected(2, f"{file} imports `{sibling}` in a way that only Python 2 finds")
    if not _may_have_old_names(document.text) or _uses_future(document):
        return None
    defined = {name for node in ast.walk(document.tree) for name in _names_defined(node)}
    defined |= _star_imported(document)
    for node in unconditional_nodes(document.tree):
        if name := _old_name(node, defined):
            return Detected(2, f"{file} uses `{name}`, which only Python 2 has")
        if use := _old_use(node):
            return Detected(2, f"{file} relies on {use}, which works only in Python 2")
    return None


def _may_have_old_names(text: str) -> bool:
    """Spares most files a walk of their tree. It errs only towards True."""
    names = (*_OLD_BUILTINS, *_OLD_MODULES, *_OLD_ITERTOOLS)
    methods = (name for name in _OLD_METHODS if name in text)
    starts = (match.start() for match in _RANGE.finditer(text))
    return (
        any(text.count(name) > text.count(f".{name}") for name in names if name in text)
        or any(name == "has_key" or re.search(rf"{name} *\(\s*[)#]", text) for name in methods)
        or "MethodType" in text
        or bool(_INDEXED_VIEW.search(text))
        or any("/" in text[start : end_of_statement(text, start)] for start in starts)
    )


def python3_trait(document: Document) -> Detected | None:
    backported = _uses_future(document)
    prints = "print_function" not in future_features(document.tree)
    for node in unconditional_nodes(document.tree):
        if type(node) in (ast.Attribute, ast.Name):  # Most nodes, and never a sign.
            continue
        trait = _new_syntax(node, prints) or (None if backported else _new_name(node))
        if trait:
            return Detected(3, f"{document.path.name} uses {trait}, which needs Python 3")
    return None


def _imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    return []


def _uses_future(document: Document) -> bool:
    """The `future` package gives either Python the names of the other."""
    modules = (name for node in document.tree.body for name in _imported_modules(node))
    return any(name.partition(".")[0] in ("builtins", "future", "past") for name in modules)


def _implicit_import(document: Document) -> str | None:
    # A plain `import json` beside a `json.py` may well mean the standard library's.
    for node in document.tree.body:
        if isinstance(node, ast.ImportFrom) and not node.level:
            sibling = _nodes_in(document.path.parent / f"{node.module}.py")
            defined = {it.name for it in sibling if isinstance(it, (ast.FunctionDef, ast.ClassDef))}
            if defined.issuperset(alias.name for alias in node.names):
                return node.module if _looks_beside_itself(document.tree) else None
    return None


def _looks_beside_itself(tree: ast.Module) -> bool:
    """Whether only Python 2's search can have found a module in the package's own folder."""
    attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    sets_path = any(ast.unparse(node) == "sys.path" for node in attributes)
    return not sets_path and "absolute_import" not in future_features(tree)


def _star_imported(document: Document) -> set[str]:
    """A module of the project may define `xrange` and its kin for both Pythons, as six does."""
    found: set[str] = set()
    for node in document.tree.body:
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            found |= _OLD_BUILTINS if node.module == "six.moves" else set()
            module = (node.module or "__init__").replace(".", "/")
            for folder in document.path.parents:
                for path in (folder / f"{module}.py", folder / module / "__init__.py"):
                    found.update(name for it in _nodes_in(path) for name in _names_defined(it))
    return found


def _nodes_in(path: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(read(path).tree))
    except SourceError:
        return []


def _names_defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.arg):
        return [node.arg]
    if isinstance(node, ast.alias):
        return [node.asname or node.name]
    return []


def _old_name(node: ast.AST, defined: set[str]) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if node.id in _OLD_BUILTINS and node.id not in defined else None
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        name = node.func.attr
        # `six.iteritems(d)` takes an argument; the method takes none.
        fits = len(node.args) == (name == "has_key")
        return name if name in _OLD_METHODS and fits and name not in defined else None
    if isinstance(node, ast.ImportFrom) and node.module == "itertools":
        return next((it.name for it in node.names if it.name in _OLD_ITERTOOLS), None)
    return next((name for name in _imported_modules(node) if name in _OLD_MODULES), None)


def _old_use(node: ast.AST) -> str | None:
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Call):
        view = getattr(node.value.func, "attr", None)
        return f"indexing `{view}()`" if view in ("keys", "values", "items") else None
    if isinstance(node, ast.Call) and len(node.args) == 3:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name == "MethodType":
            return "`MethodType` with a class"
    bounds = getattr(node, "args", []) if is_call_of(node, "range") else []
    while bounds:
        bound, *bounds = bounds
        if isinstance(bound, ast.BinOp):
            if isinstance(bound.op, ast.Div):
                return "`/` in the bound of a `range`"
            bounds += [bound.left, bound.right]
    return None


def _new_syntax(node: ast.AST, prints: bool) -> str | None:
    if isinstance(node, ast.arguments) and node.kwonlyargs:
        return "a keyword-only parameter"
    if getattr(node, "annotation", None) or getattr(node, "returns", None):
        return "an annotation"
    if prints and is_call_of(node, "print") and getattr(node, "keywords", None):
        return "a keyword of `print`"
    return _NEW_SYNTAX.get(type(node))


def _new_name(node: ast.AST) -> str | None:
    if is_call_of(node, "super") and not getattr(node, "args", None):
        return "`super()`"
    return next((f"`{name}`" for name in _imported_modules(node) if name in _NEW_MODULES), None)
