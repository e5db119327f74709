"""Let a Function's `backward` write to the gradients that it is given.

From Chainer 2 the gradient that comes from `F.sum` is read-only. A copy would not do the same:
in v1 other branches of the graph could share the array, and saw the change.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.surroundings import is_edited_in_place
from chainercompat.migration.queries.syntax import precedes
from chainercompat.migration.rules import (
    Code,
    File,
    Fix,
    Insert,
    Manual,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        class Reverse(chainer.Function):
            def backward(self, inputs, grads):
                gy, = grads
                gy *= -1
                return gy,
    """,
    after="""
        class Reverse(chainer.Function):
            def backward(self, inputs, grads):
                grads = v1.writable(grads)
                gy, = grads
                gy *= -1
                return gy,
    """,
)

_VIEWS = ("T", "reshape", "transpose", "ravel", "squeeze", "swapaxes", "view")


@rule.nodes(ast.FunctionDef)
def check(method: ast.FunctionDef, file: File) -> Results:
    if method.name not in ("backward", "backward_cpu") or len(method.args.args) != 3:
        return
    if not is_method_of(file.module.scopes[method], file, "chainer.Function"):
        return
    grads = method.args.args[2].arg
    arrays = (*file.within(method, ast.Name), *file.within(method, ast.Subscript))
    if any(_is_written(array, file) and _is_given(array, grads, file) for array in arrays):
        yield _unlock(method, grads, file)


def _unlock(method: ast.FunctionDef, grads: str, file: File) -> Fix | Manual:
    first = method.body[ast.get_docstring(method) is not None]
    if file.plain:
        copies = f"{grads} = [g if g is None else g.copy() for g in {grads}]"
        message = "it writes to copies of its gradients, where v1's could share their memory"
        return Manual(method, message, Insert(first, copies, before=True))
    unlocked = Code("{} = {}", grads, call_of(shim("writable"), grads))
    message = "a gradient that it writes to may now be read-only"
    return Fix(method, message, Insert(first, unlocked, before=True))


def _is_written(array: ast.expr, file: File) -> bool:
    return is_edited_in_place(array, file) or getattr(file.parent(array), "arg", None) == "out"


def _is_given(node: ast.expr, grads: str, file: File) -> bool:
    """Whether it is the parameter `grads`, one of its arrays, or a view of one."""
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Attribute) and _is_given(node.func, grads, file)
    if isinstance(node, ast.Attribute):
        return node.attr in _VIEWS and _is_given(node.value, grads, file)
    if isinstance(node, ast.Subscript):
        return _is_given(node.value, grads, file)
    if isinstance(node, ast.Tuple):
        return any(_is_given(each, grads, file) for each in node.elts)
    if not isinstance(node, ast.Name):
        return False
    source = _source_of(node, file)
    return _is_given(source, grads, file) if source else node.id == grads


def _source_of(name: ast.Name, file: File) -> ast.expr | None:
    """What the nearest `name = ..`, `name, other = ..` or `for name in ..` above took it from."""
    sources = []
    for node in file.names(name.id, file.scope(name).node):
        statement = file.statement(node)
        is_earlier = isinstance(node.ctx, ast.Store) and precedes(node, file.statement(name))
        if is_earlier and isinstance(statement, (ast.Assign, ast.For)):
            sources.append(statement.iter if isinstance(statement, ast.For) else statement.value)
    return max(sources, key=lambda each: each.lineno, default=None)
