"""Replace the optimizer's gradient methods, which Chainer 2 removed.

These are `zero_grads`, `clip_grads`, `weight_decay`, `compute_grads_norm` and `accumulate_grads`.
Each replacement acts once, where the method was called; adding a hook to the optimizer would run it
at every update. `zero_grads` becomes `zerograds` and not `cleargrads`, after which two gradients
may share an array.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.gradients import clears_gradients
from chainercompat.migration.queries.optimizer_state import (
    REMOVED_METHODS,
    is_rewritable,
    is_v1_optimizer,
)
from chainercompat.migration.queries.syntax import all_arguments
from chainercompat.migration.rules import (
    Code,
    File,
    Fix,
    Manual,
    Part,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        optimizer = optimizers.SGD()
        optimizer.zero_grads()
    """,
    after="""
        optimizer = optimizers.SGD()
        optimizer.target.zerograds()
    """,
)


@rule.attributes(*REMOVED_METHODS)
def check(method: ast.Attribute, file: File) -> Results:
    optimizer, call = method.value, file.parent(method)
    if not is_rewritable(method, file):
        return
    if all(is_v1_optimizer(value, file.project) for value in file.values(optimizer)):
        return
    given = all_arguments(call)
    if len(given) != (0 if method.attr in ("zero_grads", "compute_grads_norm") else 1):
        return
    message = f"`{method.attr}` is gone"
    if method.attr == "accumulate_grads" and file.plain:
        template = "[{}(p.grad, g, out=p.grad) for p, g in zip({}.target.params(), {})]"
        adding = Code(template, Ref("numpy.add"), optimizer, *given)
        message += ", and `params()` no longer follows the order of registration"
        yield Manual(call, message, Replace(call, adding))
    else:
        yield Fix(call, message, Replace(call, _successor(method, given, file)))


def _successor(method: ast.Attribute, given: list[ast.expr], file: File) -> Part:
    optimizer, name = method.value, method.attr
    if name == "zero_grads":
        return Code("{}.target.zerograds()", optimizer)
    if name == "accumulate_grads":
        return call_of(shim(name), optimizer, *given)
    hooks = "chainer.optimizer_hooks" if file.target >= 4 else "chainer.optimizer"
    if file.plain or not file.project.ask(clears_gradients):
        if name == "clip_grads":
            return call_of(call_of(Ref(f"{hooks}.GradientClipping"), *given), optimizer)
        if name == "weight_decay" and (file.plain or file.target >= 7):
            runner = "call_hook" if file.target >= 7 else "_call_hook"
            return Code(
                f"{{}}.{runner}({{}}({{}}))", optimizer, Ref(f"{hooks}.WeightDecay"), *given
            )
    if file.plain:
        template = "{}(sum(float((p.grad ** 2).sum()) for p in {}.target.params(False)))"
        return Code(template, Ref("numpy.sqrt"), optimizer)
    return call_of(Ref(f"chainercompat.{name}"), optimizer, *given)
