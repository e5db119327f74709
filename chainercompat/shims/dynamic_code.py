"""Compiles the text that a program gives to `eval` or `exec`, so that it reads look-alikes.

Each name that the text reads passes through `stand_in`. The namespaces stay the program's own, so
what the text assigns lands where it always did.
"""

from __future__ import annotations

import ast
import functools
from types import CodeType, FrameType
from typing import Any

# A tree can hold only literals, so this one keeps the release's place until the code is compiled.
_PLACEHOLDER = "\0chainercompat release"
_TYPE_TESTS = ("isinstance", "issubclass")


def namespaces(caller: FrameType, globals: Any, locals: Any) -> tuple[Any, Any]:
    """With the defaults that the builtins would take from their caller."""
    if globals is None:
        return caller.f_globals, caller.f_locals if locals is None else locals
    return globals, locals


def compiled(source: Any, mode: str, release: object) -> Any:
    """Anything but text, a code object say, is left to the builtin."""
    return _compiled(source, mode, release) if isinstance(source, (str, bytes)) else source


@functools.lru_cache(maxsize=512)
def _compiled(source: Any, mode: str, release: object) -> CodeType:
    if mode == "eval":
        source = source.lstrip(" \t" if isinstance(source, str) else b" \t")
    tree = _ReadsLookAlikes().visit(ast.parse(source, "<string>", mode))
    code = compile(ast.fix_missing_locations(tree), "<string>", mode, dont_inherit=True)
    return _holding(code, release)


def _holding(code: CodeType, release: object) -> CodeType:
    def filled(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return _holding(constant, release)
        return release if isinstance(constant, str) and constant == _PLACEHOLDER else constant

    return code.replace(co_consts=tuple(map(filled, code.co_consts)))


def _through(method: str, node: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Constant(_PLACEHOLDER), method, ast.Load())
    return ast.copy_location(ast.Call(function, [node], []), node)


class _ReadsLookAlikes(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _through("stand_in", node) if isinstance(node.ctx, ast.Load) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None)
        self.generic_visit(node)
        if name in _TYPE_TESTS and len(node.args) == 2 and type(node.args[1]) is not ast.Starred:
            node.args[1] = _through("stock", node.args[1])
        return _through("stand_in", node) if name == "__import__" else node
