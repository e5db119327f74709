"""What shows that a file runs on only one of Python 2 and Python 3."""

from __future__ import annotations

import ast
import re

from chainercompat.migration.model import Detected
from chainercompat.migration.sources.changes import PYTHON2_SYNTAX
from chainercompat.migration.sources.document import Document
from chainercompat.migration.sources.switches import unconditional_nodes
from chainercompat.migration.sources.syntax import is_call_of

_OLD_BUILTINS = {"basestring", "execfile", "raw_input", "unichr", "unicode", "xrange"}
_OLD_METHODS = {"has_key", "iteritems", "iterkeys", "itervalues"}
_OLD_MODULES = {
    *("BaseHTTPServer", "ConfigParser", "Queue", "SocketServer", "StringIO", "Tkinter"),
    *("__builtin__", "cPickle", "cStringIO", "httplib", "urllib2", "urlparse"),
}
_OLD_ITERTOOLS = {"ifilter", "imap", "izip", "izip_longest"}
_OLD_WORDS = (*_OLD_BUILTINS, *_OLD_METHODS, *_OLD_MODULES, *_OLD_ITERTOOLS, "s()[", "MethodType")
_RANGE_OF_QUOTIENT = re.compile(r"range\(.*[^/]/[^/]")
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
    if has_python2_syntax(document):
        return Detected(2, "Python 2 syntax")
    if document.path.name == "__init__.py" and (sibling := _implicit_import(document)):
        return Detected(2, f"an implicit relative import of `{sibling}`")
    text = document.text
    is_suspect = _has_old_word(text) or _RANGE_OF_QUOTIENT.search(text)
    if not is_suspect or _uses_future(document):
        return None
    defined = {name for node in ast.walk(document.tree) for name in _names_defined(node)}
    for node in unconditional_nodes(document.tree):
        if name := _old_name(node, defined):
            return Detected(2, f"`{name}` exists only in Python 2")
        if use := _old_use(node):
            return Detected(2, f"{use} works only in Python 2")
    return None


def _has_old_word(text: str) -> bool:
    """`six.iteritems(d)` and `six.moves.xrange` say nothing."""
    return any(
        text.count(word) > text.count(f"six.{word}") + text.count(f"moves.{word}")
        for word in _OLD_WORDS
        if word in text
    )


def python3_trait(document: Document) -> Detected | None:
    backported = _uses_future(document)
    prints = "print_function" not in document.text
    for node in unconditional_nodes(document.tree):
        trait = _new_syntax(node, prints) or (None if backported else _new_name(node))
        if trait:
            return Detected(3, f"{trait} needs Python 3")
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
    if "absolute_import" in document.text or "sys.path" in document.text:
        return None
    package = document.path.parent
    for node in document.tree.body:
        # A plain `import json` beside a `json.py` may well mean the standard library's.
        for name in _imported_modules(node) if isinstance(node, ast.ImportFrom) else ():
            try:
                sibling = (package / f"{name}.py").read_bytes()
            except OSError:
                continue
            wanted = [alias.name.encode() for alias in getattr(node, "names", ())]
            if all(b"def " + it in sibling or b"class " + it in sibling for it in wanted):
                return name
    return None


def _names_defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.arg):
        return [node.arg]
    if isinstance(node, ast.alias):
        return [node.asname or node.name]
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return (
            list(_OLD_BUILTINS)
            if "compat" in (node.module or "") or node.module == "six.moves"
            else []
        )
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
