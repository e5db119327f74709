"""Convert the syntax that only Python 2 has.

`print` and `exec` statements, old `except` and `raise`, tuple parameters, backticks, `<>`, old
literals, and tabs mixed with spaces. A file must parse before anything else can be done to it, so a
file that any rule edits gets these changes too.
"""

from __future__ import annotations

import ast
from typing import Any

from chainercompat.migration.rules import (
    Applies,
    File,
    Fix,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(before="print 'loss', 0.5", after="print('loss', 0.5)", applies=Applies.PYTHON2)


@rule.references("builtins.print")
def check_print(node: ast.expr, file: File) -> Results:
    """A bare `print`, and `print("a"), b`, are valid Python 3, and so are still there."""
    if "print_function" in file.module.scope.imported:
        return
    message = "`print` is a function in Python 3"
    parent: Any = file.parent(node)
    if isinstance(parent, ast.Expr):
        yield Fix(node, message, Replace(node, call_of(node)))
    elif file.is_called(node) and len(parent.args) == 1 and not parent.keywords:
        row, first = file.parent(parent), parent.args[0]
        if (
            isinstance(row, ast.Tuple)
            and row.elts[0] is parent
            and type(file.parent(row)) is ast.Expr
        ):
            end = {"end": Quoted(" ")} if file.source.of(row).endswith(",") else {}
            yield Fix(node, message, Replace(row, call_of(node, first, *row.elts[1:], **end)))
