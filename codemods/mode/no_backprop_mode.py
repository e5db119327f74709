"""Keep the graph that v1 built inside `no_backprop_mode`.

In v1 the block affected only 'auto' inputs, so a default `Variable(x)` still built a graph and got
gradients. From Chainer 2 it affects everything. A block whose results are only read as arrays is
left alone.
"""

from chainercompat.migration.queries.volatility import spares_default_variables, volatile_plan
from chainercompat.migration.rules import Call, File, Fix, Manual, Replace, Results, Rule, shim

rule = Rule(
    before="""
        with chainer.no_backprop_mode():
            target = F.tanh(Variable(x))
        F.sum(target).backward()
    """,
    after="""
        with v1.no_backprop_mode():
            target = F.tanh(Variable(x))
        F.sum(target).backward()
    """,
)


@rule.calls("chainer.no_backprop_mode")
def check(call: Call, file: File) -> Results:
    if not spares_default_variables(call, file):
        return
    if file.plain:
        yield Manual(call.node, "v1 built a graph here for a default `Variable(x)`; now none is")
    else:
        message = "only 'auto' Variables obeyed this block"
        yield Fix(call.node, message, Replace(call.node.func, shim("no_backprop_mode")))


@rule.calls("chainer.force_backprop_mode")
def check_forced(call: Call, file: File) -> Results:
    if not file.plain and file.project.ask(volatile_plan).auto_differs:
        message = "it must undo `v1.no_backprop_mode` too"
        yield Fix(call.node, message, Replace(call.node.func, shim("force_backprop_mode")))
