"""Keep v1's updater where the program can tell the difference.

Later updaters hand raw arrays to the model, so `x.data` is a memoryview and `len(x)` another
number. They also turn `device` into an object and count the optimizer's epochs themselves. A model
that only hands its inputs to links and functions keeps the stock class.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.objects import owners_of
from chainercompat.migration.queries.raw_inputs import input_risk
from chainercompat.migration.queries.runners import (
    Risk,
    Runner,
    counts_epochs,
    has_iterator_without_epochs,
    runner_at,
)
from chainercompat.migration.rules import Call, File, Fix, Manual, Results, Rule

from ._runners import swap

rule = Rule(
    before="""
        def loss(x):
            return F.sum(model(x)) / len(x.data)

        updater = training.StandardUpdater(batches, optimizer, loss_func=loss)
    """,
    after="""
        def loss(x):
            return F.sum(model(x)) / len(x.data)

        updater = v1.StandardUpdater(batches, optimizer, loss_func=loss)
    """,
    changed_in=[2, 5, 6, 7],
)

_COUNTS = Risk("the updater now counts the optimizer's epochs", "pass `auto_new_epoch=False`")
_READS = Risk("the updater now reads `is_new_epoch`", "give your iterator that attribute")


@rule.references("chainer.training.StandardUpdater", "chainer.training.ParallelUpdater")
def check(node: ast.expr, file: File) -> Results:
    call = file.call_at(node)
    is_parallel = (file.name_of(node) or "").endswith("ParallelUpdater")
    if file.crosses(2):
        yield from swap(node, file, _risk)
    elif not file.crosses(5):
        if not is_parallel:
            yield from swap(node, file, Runner.device_risk if file.crosses(6) else _assigns_device)
    elif call and (runner := runner_at(node, "", file)) and not runner.device_risk():
        if (risk := _epoch_risk(runner)) and "auto_new_epoch" not in call:
            yield Fix(node, risk.change, call.set("auto_new_epoch", "False"))
    else:
        yield from swap(node, file, lambda runner: runner.device_risk() or _epoch_risk(runner))


@rule.only(2)
@rule.calls("chainer.training.updaters.MultiprocessParallelUpdater")
def check_multiprocess(call: Call, file: File) -> Results:
    if risk := input_risk(Runner(file.project, frozenset(), [(call.node, file)], [])):
        yield Manual(call.node, f"{risk.change}: {risk.cure}")


def _risk(runner: Runner) -> Risk | None:
    if risk := runner.device_risk():
        return risk
    if runner.project.ask(counts_epochs):
        return _COUNTS
    if not runner.uses_stock("update_core"):
        return None
    if runner.methods("__init__") and not runner.constructions:
        return Risk("the updater now needs what its `__init__` sets", "call `super().__init__`")
    if runner.project.ask(has_iterator_without_epochs):
        return _READS
    return input_risk(runner)


def _epoch_risk(runner: Runner) -> Risk | None:
    if runner.project.ask(counts_epochs):
        return _COUNTS
    return _READS if runner.project.ask(has_iterator_without_epochs) else None


def _assigns_device(runner: Runner) -> Risk | None:
    if runner.objects.isdisjoint(owners_of(runner.project, "device", context=ast.Store)):
        return None
    return Risk("`device` is read-only now", "pass it to `super().__init__`")
