"""Keep the order of batches, and the random numbers that shuffling uses up.

From the second epoch on, later iterators shuffle differently, and they also shuffle after a pass
that does not repeat. They give a list where v1 gave a slice of the dataset, and their position
cannot be assigned. One unshuffled pass, as for validation, mostly keeps the stock class.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import ARRAYS
from chainercompat.migration.queries.syntax import is_none, short_name
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Files,
    Fix,
    Manual,
    Note,
    Ref,
    Replace,
    Results,
    Rule,
    shim,
)

from ._uses import uses_of

rule = Rule(
    before="batches = iterators.SerialIterator(train, 100)",
    after="batches = v1.SerialIterator(train, 100)",
)
_CAUSE = "iterators shuffle differently from 5.0; use `chainercompat.v1.SerialIterator`"
rule.symptom("inputs", _CAUSE)
rule.symptom("call", _CAUSE, within="next __next__")

_SERIAL = "chainer.iterators.SerialIterator"
_ITERATORS = (_SERIAL, "chainer.iterators.MultiprocessIterator")
_EVALUATORS = ("chainer.training.extensions.Evaluator", f"{api.SHIM_PACKAGE}.Evaluator")
_STATE = ("epoch", "current_position", "is_new_epoch", "_order")
_DIFFERS = "later Chainer gives other batches from the second epoch on"


@rule.references(*_ITERATORS)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    call = file.call_at(node)
    if not file.plain and not (call and _is_one_plain_pass(call, file)):
        yield Fix(node, _DIFFERS, Replace(node, shim(short_name(name))))


@rule.calls(*_ITERATORS)
def check_plain(call: Call, file: File) -> Results:
    if not file.plain or "order_sampler" in call:
        return
    shuffles, repeats = _flag(call, "shuffle"), _flag(call, "repeat")
    if file.target == 2:
        yield Note("From Chainer 3 on, stock iterators may give other batches than v1's did.")
    elif shuffles is False:
        if "shuffle" in call and is_none(call["shuffle"]):
            yield Fix(call.node, "None now means to shuffle", call.set("shuffle", "False"))
        if call.values("dataset") & ARRAYS:
            yield Manual(call.node, "a batch is a list of rows now: make an array of it")
    elif shuffles and repeats and call.name == _SERIAL:
        sampler = Code("lambda order, _: {}(order)", Ref("numpy.random.permutation"))
        dropped = [call.drop("shuffle")] if "shuffle" in call else []
        yield Fix(call.node, _DIFFERS, *dropped, call.set("order_sampler", sampler))
    else:
        yield Manual(call.node, f"{_DIFFERS}, and uses up other random numbers")


@rule.attributes(*_STATE)
def check_state(node: ast.Attribute, file: File) -> Results:
    if file.plain and file.target > 2 and _meddles(node) and file.is_a(node.value, *_ITERATORS):
        yield Manual(node, f"the iterator keeps `{node.attr}` to itself now: use `reset()`")


def _flag(call: Call, name: str) -> bool | None:
    """None if it is known only at run time."""
    if name not in call:
        return None if call.may_hide(name) else True
    node = call[name]
    return bool(node.value) if isinstance(node, ast.Constant) else None


def _is_one_plain_pass(call: Call, file: File) -> bool:
    flags = [ast.unparse(call[name]) for name in ("repeat", "shuffle") if name in call]
    if call.name != _SERIAL or flags != ["False", "False"] or file.project.ask(_meddles_anywhere):
        return False
    if "dataset" in call and file.is_a(call["dataset"], "builtins.list"):
        return True
    # The stock converter makes the same arrays of a slice and of a list.
    takers = [each for each in file.calls(*_EVALUATORS) if _converts_as_usual(each)]
    uses = uses_of(call.node, file)
    return bool(uses) and set(uses) <= {each.get("iterator") for each in takers}


def _converts_as_usual(call: Call) -> bool:
    return call.is_direct and "converter" not in call and not call.is_opaque


def _meddles(node: ast.Attribute) -> bool:
    return node.attr == "_order" or isinstance(node.ctx, ast.Store)


def _meddles_anywhere(project: Files) -> bool:
    return any(
        _meddles(node) and file.may_be_a(node.value, _SERIAL)
        for file in project
        for node in file.attributes(*_STATE)
    )
