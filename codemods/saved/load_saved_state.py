"""Load optimizers and snapshots with `chainercompat.load_npz` or `load_hdf5`.

Chainer 7 wants keys that earlier releases did not save, such as a step count for each parameter. A
project for Chainer 2 to 5 gets its release's loader, such as `v3.load_npz`. A model's file needs
nothing, unless a v1 model has lazy links: loading into those now draws random numbers, which
changes every later draw.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.loads import (
    BEST_VALUE_TRIGGERS,
    LOADERS,
    draws_afterwards,
    is_lazy_model,
    is_only_a_model,
)
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import Edit, File, Fix, Manual, Ref, Replace, Results, Rule

rule = Rule(
    before="""
        optimizer = optimizers.Adam()
        serializers.load_npz('adam.state', optimizer)
    """,
    after="""
        optimizer = optimizers.Adam()
        chainercompat.load_npz('adam.state', optimizer)
    """,
    changed_in=[2, 3, 4, 6],
)
rule.symptom(
    "weights", "Adam reads a `t` for each parameter, which older files lack", changed_in=[3]
)

_RESUMABLE = ("chainer.Optimizer", "chainer.training.Trainer", "chainer.training.Updater")
_NEW_KEYS = "later Chainer wants keys that v1 did not save"
_CONVERT = "run `chainercompat convert` on the files that v1 saved"


@rule.only(2)
@rule.references(*LOADERS)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    edits: list[Edit] = [Replace(node, Ref(f"chainercompat.{short_name(name)}"))]
    call = file.call_at(node)
    if call and "filename" in call and not call.is_positional("filename"):
        edits.append(call.rename("filename", "file"))
    if call is None or "obj" not in call or not is_only_a_model(call["obj"], file):
        if file.plain:
            yield Manual(node, f"{_NEW_KEYS} for an optimizer or a trainer: {_CONVERT}")
        else:
            yield Fix(node, _NEW_KEYS, *edits)
    elif is_lazy_model(call["obj"], file) and draws_afterwards(call, file):
        message = "loading into a lazy link now uses up random numbers"
        yield (
            Manual(node, f"{message}: give it its size")
            if file.plain
            else Fix(node, message, *edits)
        )


@rule.only(2, 3)
@rule.attributes("load")
def check_deserializer(node: ast.Attribute, file: File) -> Results:
    is_load = file.is_called(node) and file.is_a(node.value, "chainer.Deserializer")
    if is_load and any(file.is_a(target, *_RESUMABLE) for target in file.parent(node).args):
        if file.crosses(2):
            yield Manual(node, f"{_NEW_KEYS}: use `chainercompat.load_npz`, or {_CONVERT}")
        else:
            yield Manual(node, f"{_new_keys(file)}: use `{file.shim('load_npz').path}`")


@rule.references(*LOADERS)
def check_later(node: ast.expr, file: File) -> Results:
    """Chainer 3.4 began to save each parameter's count of steps, and 6 a trigger's best value."""
    call = file.call_at(node)
    if file.crosses(2) or (call and "obj" in call and is_only_a_model(call["obj"], file)):
        return
    if not (file.crosses(4) or file.project.calls(*BEST_VALUE_TRIGGERS)):
        return
    message = _new_keys(file)
    if call and "ignore_names" in call:
        yield Manual(node, f"{message}: add them to `ignore_names`")
        return
    edits: list[Edit] = [Replace(node, file.shim(short_name(file.name_of(node))))]
    if call and "filename" in call and not call.is_positional("filename"):
        edits.append(call.rename("filename", "file"))
    yield Fix(node, message, *edits)


def _new_keys(file: File) -> str:
    return f"later Chainer wants keys that v{file.chainer} did not save"
