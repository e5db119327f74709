"""Let a Function's `backward` write to the gradients that it is given.

From Chainer 2 the gradient that comes from `F.sum` is read-only, so `v1.writable` makes it
writable. Simply copying each gradient would change the numbers: in v1 other branches of the graph
could share the array, and saw what was written to it.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.gradients import writes_into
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


@rule.nodes(ast.FunctionDef)
def check(method: ast.FunctionDef, file: File) -> Results:
    if method.name not in ("backward", "backward_cpu") or len(method.args.args) != 3:
        return
    if not is_method_of(file.module.scopes[method], file, "chainer.Function"):
        return
    grads = method.args.args[2]
    if writes_into(grads, method, file):
        yield _unlock(method, grads.arg, file)


def _unlock(method: ast.FunctionDef, grads: str, file: File) -> Fix | Manual:
    first = method.body[ast.get_docstring(method) is not None]
    if file.plain:
        copies = f"{grads} = [g if g is None else g.copy() for g in {grads}]"
        message = "it writes to copies of its gradients, where v1's could share their memory"
        return Manual(method, message, Insert(first, copies, before=True))
    unlocked = Code("{} = {}", grads, call_of(shim("writable"), grads))
    message = "a gradient that it writes to may now be read-only"
    return Fix(method, message, Insert(first, unlocked, before=True))
