"""Keep a trigger that serves several extensions firing for all of them.

Later triggers remember their last call, so one object fires only for the first extension that asks.
"""

from __future__ import annotations

from chainercompat.migration.queries.iterators import has_one_user
from chainercompat.migration.queries.syntax import literal, short_name
from chainercompat.migration.rules import Call, File, Fix, Manual, Replace, Results, Rule

rule = Rule(
    before="""
        often = training.IntervalTrigger(10, 'iteration')
        trainer.extend(save, trigger=often)
        trainer.extend(plot, trigger=often)
    """,
    after="""
        often = v1.IntervalTrigger(10, 'iteration')
        trainer.extend(save, trigger=often)
        trainer.extend(plot, trigger=often)
    """,
    changed_in=[2, 3],
)

_INTERVAL = "chainer.training.IntervalTrigger"


@rule.calls(
    _INTERVAL, "chainer.training.get_trigger", "chainer.training.triggers.ManualScheduleTrigger"
)
def check(call: Call, file: File) -> Results:
    # An interval of epochs had a memory in v1 too.
    of_epochs = call.name == _INTERVAL and literal(call.get("unit")) == "epoch"
    if not call.is_direct or call.takes_self or of_epochs or has_one_user(call.node, file):
        return
    message = "a trigger now fires only for the first extension that asks it"
    if file.plain:
        yield Manual(call.node, f"{message}: make one for each")
    else:
        yield Fix(call.node, message, Replace(call.node.func, file.shim(short_name(call.name))))
