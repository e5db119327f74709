"""Keep what `F.batch_normalization` and `F.fixed_batch_normalization` used to do.

Before Chainer 3, `F.batch_normalization` updated only copies of `running_mean` and `running_var`.
Now it updates the caller's arrays, so those arguments are dropped. Code for Chainer 3 gets a shim
instead, which still adds `eps` to the running variance. `F.fixed_batch_normalization` gets a shim
in code from before Chainer 3, when its gradient left `eps` out.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.syntax import is_none
from chainercompat.migration.rules import Call, File, Fix, Manual, Replace, Results, Rule

from .._shared.link_classes import swap

rule = Rule(
    before="y = F.batch_normalization(x, gamma, beta, running_mean=mean, running_var=var)",
    after="y = F.batch_normalization(x, gamma, beta)",
    changed_in=[3, 4],
)

_STATISTICS = ("running_mean", "running_var")


@rule.calls("chainer.functions.batch_normalization", uncertain=True)
def check_training(call: Call, file: File) -> Results:
    is_hidden = any(map(call.may_hide, _STATISTICS))
    if not is_hidden and all(is_none(call.get(n)) for n in _STATISTICS):
        return
    if file.chainer == 3:
        change = "the running variance now leaves out `eps`"
        if call.is_by_name:
            yield Fix(call.node, change, Replace(call.node.func, file.shim("batch_normalization")))
        else:
            yield Manual(call.node, f"{change}: call `chainercompat.v3.batch_normalization`")
        return
    message = f"v{file.chainer} left the caller's running statistics alone"
    message += ", and later Chainer updates them"
    if is_hidden or not call.is_certain:
        yield Manual(call.node, f"{message}: pass copies")
    else:
        given = [name for name in (*_STATISTICS, "decay") if name in call]
        yield Fix(call.node, message, *map(call.drop, given))


@rule.only(3)
@rule.references("chainer.functions.fixed_batch_normalization")
def check_fixed(node: ast.expr, file: File) -> Results:
    yield from swap(node, file, "the gradient now includes `eps`")
