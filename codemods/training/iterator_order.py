"""Keep the order of batches, and the random numbers that shuffling uses up.

From the second epoch on, later iterators shuffle differently. They also shuffle once more after a
pass with `repeat=False`, which changes later random numbers. They give a list where v1 gave a slice
of the dataset, and their position cannot be assigned. An iterator for one unshuffled pass, as for
validation, mostly keeps the stock class. A batch that is larger than the dataset ended one epoch,
and held the dataset twice at most; since Chainer 6 it is filled, and counts every pass.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import ARRAYS
from chainercompat.migration.queries.iterators import (
    ITERATOR_STATE,
    SERIAL_ITERATOR,
    is_one_plain_pass,
    sets_any_position,
    sets_position,
)
from chainercompat.migration.queries.syntax import is_constant, is_none, short_name
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Manual,
    Note,
    Ref,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="batches = iterators.SerialIterator(train, 100)",
    after="batches = v1.SerialIterator(train, 100)",
    changed_in=[2, 3, 4, 5, 6],
)
_CAUSE = "iterators shuffle differently from 5.0 and 6.0; use `chainercompat.vN.SerialIterator`"
rule.symptom("inputs", _CAUSE)
rule.symptom("call", _CAUSE, within="next __next__")

_THREADS = "chainer.iterators.MultithreadIterator"
_ITERATORS = (SERIAL_ITERATOR, "chainer.iterators.MultiprocessIterator", _THREADS)
_DIFFERS = "later Chainer gives other batches from the second epoch on"
_LAPS = "a batch that is larger than the dataset has other examples and epochs since Chainer 6"


@rule.references(*_ITERATORS)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    call = file.call_at(node)
    if name == _THREADS and file.chainer == 1:
        return  # It came with Chainer 4, so this code is half ported.
    if file.plain or (call and is_one_plain_pass(call, file)):
        return
    shim = Replace(node, file.shim(short_name(name)))
    if not (call and _is_kept(call, file)):
        yield Fix(node, _DIFFERS, shim)
    elif _may_lap_the_dataset(call, file):
        yield Fix(node, _LAPS, shim)


@rule.calls(*_ITERATORS)
def check_plain(call: Call, file: File) -> Results:
    if file.plain and _is_kept(call, file) and _may_lap_the_dataset(call, file):
        yield Note(f"Check that no training set is smaller than its batch: {_LAPS}.")
    if not file.plain or ("order_sampler" in call and file.crosses(2, 5)) or _is_kept(call, file):
        return
    shuffles, repeats = _flag(call, "shuffle"), _flag(call, "repeat")
    if file.target == 2:
        yield Note("From Chainer 3 on, stock iterators may give other batches than v1's did.")
    elif shuffles is False:
        if "shuffle" in call and is_none(call["shuffle"]) and file.crosses(5):
            yield Fix(call.node, "None now means to shuffle", call.set("shuffle", "False"))
        if call.values("dataset") & ARRAYS:
            yield Manual(call.node, "a batch is a list of rows now: make an array of it")
    elif shuffles and repeats and call.name == SERIAL_ITERATOR and file.crosses(5):
        sampler = Code("lambda order, _: {}(order)", Ref("numpy.random.permutation"))
        dropped = [call.drop("shuffle")] if "shuffle" in call else []
        yield Fix(call.node, _DIFFERS, *dropped, call.set("order_sampler", sampler))
    else:
        yield Manual(call.node, f"{_DIFFERS}, and uses up other random numbers")


@rule.attributes(*ITERATOR_STATE)
def check_state(node: ast.Attribute, file: File) -> Results:
    if (
        file.plain
        and file.target > 2
        and sets_position(node)
        and file.is_a(node.value, *_ITERATORS)
    ):
        yield Manual(node, f"the iterator keeps `{node.attr}` to itself now: use `reset()`")


def _is_kept(call: Call, file: File) -> bool:
    """Whether, in code for Chainer 2 to 5, the stock iterator gives the same batches."""
    if file.chainer == 1 or file.project.ask(sets_any_position):
        return False
    if not is_constant(call.get("shuffle"), False):
        shuffles = "shuffle" not in call or _flag(call, "shuffle")
        return file.chainer == 5 and bool(shuffles and _flag(call, "repeat"))
    if call.name == SERIAL_ITERATOR:
        lists = ("builtins.list", "chainer.dataset.DatasetMixin", "chainer.datasets.TupleDataset")
        return "dataset" in call and file.is_a(call["dataset"], *lists)
    return call.name == _THREADS or file.chainer != 4  # That release drew a seed for its workers.


def _may_lap_the_dataset(call: Call, file: File) -> bool:
    if call.name != SERIAL_ITERATOR or not file.crosses(6) or _flag(call, "repeat") is False:
        return False
    return not is_constant(call.get("batch_size"), 1)


def _flag(call: Call, name: str) -> bool | None:
    """None if it is known only at run time."""
    if name not in call:
        return None if call.may_hide(name) else True
    node = call[name]
    return bool(node.value) if isinstance(node, ast.Constant) else None
