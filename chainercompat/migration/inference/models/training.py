"""Optimizers, updaters and evaluators, which call the project's code."""

from __future__ import annotations

from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.inference.definitions import Bound
from chainercompat.migration.inference.externals import (
    Object,
    construct,
    external,
    models_attribute,
    models_function,
    models_method,
)
from chainercompat.migration.inference.kinds import FLOAT, INPUT, INT, NONE, PARAMETER, text
from chainercompat.migration.inference.values import (
    FOREIGN,
    Arguments,
    Flow,
    Key,
    Value,
    Values,
    attribute,
    call,
    escape,
    union,
)

OPTIMIZER = "chainer.Optimizer"
UPDATER = "chainer.training.StandardUpdater"
EVALUATOR = "chainer.training.extensions.Evaluator"
TRAINER = "chainer.training.Trainer"
CONCAT_EXAMPLES = "chainer.dataset.concat_examples"
_MAIN = text("main")

models_attribute(OPTIMIZER, "t epoch")(lambda flow, optimizer: INT.alone)
models_attribute(OPTIMIZER, "lr alpha")(lambda flow, optimizer: FLOAT.alone)
models_attribute(UPDATER, "iteration epoch")(lambda flow, updater: INT.alone)


@models_method(OPTIMIZER, "setup")
def _setup(flow: Flow, optimizer: Object, arguments: Arguments) -> Values:
    optimizer.store(flow, "target", arguments.get(0, "link"))
    for step in ("init_state", "update_one"):
        for device in ("", "_cpu", "_gpu"):
            method = optimizer.own_method(flow, step + device)
            call(flow, method, Arguments([PARAMETER.alone, FOREIGN.alone]))
    return optimizer.alone


@models_method(OPTIMIZER, "update")
def _update(flow: Flow, optimizer: Object, arguments: Arguments) -> Values:
    call(flow, arguments.get(0, "lossfun"), arguments.after(1))
    return NONE.alone


@models_method(OPTIMIZER, "add_hook")
def _add_hook(flow: Flow, optimizer: Object, arguments: Arguments) -> Values:
    optimizer.store(flow, "<hooks>", arguments.get(0, "hook"))
    call(flow, arguments.get(0, "hook"), Arguments([optimizer.alone]))
    return NONE.alone


def _by_name(flow: Flow, owner: Object, field: str, given: Values) -> Values:
    """Keep a thing, or a dict of things, as a dict; return the main one."""
    table = flow.once((owner, field, "table"), lambda: Mapping("dict"))
    dicts = frozenset(value for value in given if isinstance(value, Mapping))
    table.merge(flow, dicts)
    table.put(flow, _MAIN, given - dicts)
    owner.store(flow, field, table.alone)
    return table.item(flow, Key(_MAIN))


def _keep_converter(flow: Flow, owner: Object, given: Values) -> None:
    escape(flow, given)
    owner.store(flow, "converter", external(CONCAT_EXAMPLES).alone)
    if given - external(CONCAT_EXAMPLES).alone:
        owner.store(flow, "converter", FOREIGN.alone)


def _feed(flow: Flow, owner: Object, override: str, function: Values) -> None:
    """Run the loss function on a batch, unless a subclass does the whole job itself."""
    if not any(_replaces(method) for method in owner.own_method(flow, override)):
        call(flow, function, Arguments(rest=INPUT.alone))


def _replaces(method: Value) -> bool:
    """Whether an override never calls the method that it overrides."""
    if not isinstance(method, Bound):
        return False
    scope = method.function.scope
    return all(getattr(each.func, "attr", None) != scope.node.name for each in scope.calls)


@models_method(UPDATER, "__init__")
def _construct_updater(flow: Flow, updater: Object, arguments: Arguments) -> Values:
    _by_name(flow, updater, "_iterators", arguments.get(0, "iterator"))
    optimizer = _by_name(flow, updater, "_optimizers", arguments.get(1, "optimizer"))
    _keep_converter(flow, updater, arguments.get(2, "converter"))
    slot = 5 if updater.is_a("chainer.training.ParallelUpdater") else 4
    loss = arguments.get(slot, "loss_func") - NONE.alone
    updater.store(flow, "loss_func", loss)
    _feed(flow, updater, "update_core", loss | attribute(flow, optimizer, "target"))
    return NONE.alone


@models_method(EVALUATOR, "__init__")
def _construct_evaluator(flow: Flow, evaluator: Object, arguments: Arguments) -> Values:
    _by_name(flow, evaluator, "_iterators", arguments.get(0, "iterator"))
    target = _by_name(flow, evaluator, "_targets", arguments.get(1, "target"))
    _keep_converter(flow, evaluator, arguments.get(2, "converter"))
    escape(flow, arguments.get(4, "eval_hook"))
    function = arguments.get(5, "eval_func") - NONE.alone
    evaluator.store(flow, "eval_func", function | NONE.alone)
    _feed(flow, evaluator, "evaluate", function | target)
    return NONE.alone


def _looks_up(owner: str, getter: str, field: str) -> None:
    models_method(owner, getter)(
        lambda flow, self, arguments: union(
            [table.item(flow, Key(arguments.get(0))) for table in self.field(flow, field)]
        )
    )
    models_method(owner, f"get_all{field}")(lambda flow, self, _: self.field(flow, field))


_looks_up(UPDATER, "get_optimizer", "_optimizers")
_looks_up(UPDATER, "get_iterator", "_iterators")
_looks_up(EVALUATOR, "get_target", "_targets")
_looks_up(EVALUATOR, "get_iterator", "_iterators")


@models_method("chainer.dataset.Iterator", "next __next__")
def _batch(flow: Flow, iterator: Object, arguments: Arguments) -> Values:
    return FOREIGN.alone | call(flow, iterator.own_method(flow, "__next__"), arguments)


@models_function("chainer", "get_current_reporter")
def _current_reporter(flow: Flow, name: str, arguments: Arguments) -> Values:
    return construct(flow, external("chainer.Reporter"), Arguments())


@models_method(TRAINER, "__init__")
def _construct_trainer(flow: Flow, trainer: Object, arguments: Arguments) -> Values:
    trainer.store(flow, "updater", arguments.get(0, "updater"))
    return NONE.alone


@models_method(TRAINER, "extend")
def _extend(flow: Flow, trainer: Object, arguments: Arguments) -> Values:
    called = arguments.get(0, "extension") | arguments.get(2, "trigger")
    call(flow, called, Arguments([trainer.alone]))
    return NONE.alone
