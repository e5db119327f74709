"""Keep the gradient arrays that `backward` used to leave.

In later Chainer, `y.backward()` clears `y.grad`. It puts a new array in each `.grad`, where v1
added into the old one. And the gradient of an input of `F.sum` is read-only. Only code that depends
on one of these gets `v1.backward`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.gradients import (
    backward_calls,
    holds_gradient_array,
    needs_root_gradient,
    writes_to_broadcast_gradient,
)
from chainercompat.migration.queries.syntax import keyword_arguments
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, call_of

rule = Rule(
    before="""
        y.backward()
        print(y.grad)
    """,
    after="""
        v1.backward(y)
        print(y.grad)
    """,
    changed_in=[2, 3, 6],
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for call, root in backward_calls(file):
        if file.crosses(6) and needs_root_gradient(call, root, file):
            message = "the root's `.grad` is now None after backward"
        elif file.crosses(3) and holds_gradient_array(call, file):
            message = "backward now binds a new `.grad` array, so a saved reference stays as it was"
        elif file.crosses(2) and writes_to_broadcast_gradient(call, file):
            message = "a gradient that comes straight from `F.sum` is now read-only"
        else:
            continue
        by_position = zip(("retain_grad", "enable_double_backprop", "loss_scale"), call.args)
        keywords = dict(by_position) | keyword_arguments(call)
        yield Fix(call, message, Replace(call, call_of(file.shim("backward"), root, **keywords)))
