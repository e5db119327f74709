"""Keep the gradient arrays that `backward` used to leave.

Later Chainer clears the gradient of the root, binds a new array to `.grad` where v1 added into the
old one, and leaves a read-only gradient behind `F.sum`. Only code that depends on one of these
calls `v1.backward`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.gradients import (
    backward_calls,
    holds_gradient_array,
    needs_root_gradient,
    writes_to_broadcast_gradient,
)
from chainercompat.migration.queries.syntax import all_arguments
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, call_of, shim

rule = Rule(
    before="""
        y.backward()
        print(y.grad)
    """,
    after="""
        v1.backward(y)
        print(y.grad)
    """,
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for call, root in backward_calls(file):
        if file.target > 2 and needs_root_gradient(call, root, file):
            message = "the root's `.grad` is now None after backward"
        elif file.target > 2 and holds_gradient_array(call, file):
            message = "backward now binds a new `.grad` array, so a saved reference stays as it was"
        elif writes_to_broadcast_gradient(call, file):
            message = "a gradient that comes straight from `F.sum` is now read-only"
        else:
            continue
        retain = all_arguments(call)
        keywords = {"retain_grad": retain[0]} if retain else {}
        yield Fix(call, message, Replace(call, call_of(shim("backward"), root, **keywords)))
