"""End generators that `StopIteration` used to end.

From Python 3.7 it becomes a `RuntimeError` as it leaves a generator. A `raise` becomes `return`,
and a `while` loop that counts on `next` running dry is put under `contextlib.suppress`.
"""

from __future__ import annotations

import ast
from typing import Any

from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Fix,
    Ref,
    ReplaceStatement,
    Results,
    Rule,
    Wrap,
)

rule = Rule(
    before="""
        def batches(rows):
            yield rows
            raise StopIteration
    """,
    after="""
        def batches(rows):
            yield rows
            return
    """,
    applies=Applies.ALWAYS,
)

_MESSAGE = "`StopIteration` no longer ends a generator"
_CATCHERS = ("StopIteration", "Exception", "BaseException")


@rule.nodes(ast.Raise)
def check_raise(node: ast.Raise, file: File) -> Results:
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    if raised and file.name_of(raised) == "builtins.StopIteration" and _way_out(node, file):
        yield Fix(node, _MESSAGE, ReplaceStatement(node, ["return"]))


@rule.nodes(ast.FunctionDef)
def check_next(function: ast.FunctionDef, file: File) -> Results:
    scope = file.module.scopes[function]
    if not scope.is_generator or not (file.chainer == 1 or file.is_python2):
        return
    for call in scope.calls:
        way = _way_out(call, file) if _may_run_dry(call, file) else []
        if any(isinstance(each, ast.While) for each in way):
            rest = function.body[function.body.index(way[-1]) :]
            context = Code("{}(StopIteration)", Ref("contextlib.suppress"))
            yield Fix(call, _MESSAGE, Wrap(rest, context))
            return


def _may_run_dry(call: ast.Call, file: File) -> bool:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in ("next", "__next__") and not call.args
    return file.name_of(call.func) in ("builtins.next", "six.next") and len(call.args) == 1


def _way_out(node: ast.AST, file: File) -> list[Any]:
    """What a `StopIteration` passes as it leaves a generator; nothing if it does not leave one."""
    scope = file.scope(node)
    way = [node]
    for parent in file.ancestors(node) if scope.is_generator else ():
        if parent is scope.node:
            return way
        if _catches(parent, way[-1]):
            break
        way.append(parent)
    return []


def _catches(parent: ast.AST, child: ast.AST) -> bool:
    if isinstance(parent, ast.Try) and child in parent.body:
        kinds = [handler.type for handler in parent.handlers]
    elif isinstance(parent, ast.With):
        kinds = [item.context_expr for item in parent.items]
    else:
        return False
    return any(
        kind is None or any(getattr(part, "id", None) in _CATCHERS for part in ast.walk(kind))
        for kind in kinds
    )
