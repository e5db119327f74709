"""Turn `train=` and `test=` into `with chainer.using_config('train', ..)`.

Chainer 2 took the flag from dropout, zoneout, BatchNormalization and the n-step RNNs. Its value
must still decide the mode: merely deleting it leaves dropout on at test time. Where a block would
cover a call that wants another mode, or the call runs later, a shim takes the flag instead.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.mode_blocks import find_blocks, is_coverable
from chainercompat.migration.queries.surroundings import names_used_as_values
from chainercompat.migration.queries.syntax import (
    COMPREHENSIONS,
    is_repeatable,
    last_name,
    short_name,
)
from chainercompat.migration.queries.training_mode import (
    BATCH_NORMALIZATION,
    FUNCTIONS,
    MODELS,
    RECURRENT,
    TRAINING,
    Flag,
    flag_of,
    is_in_mode_block,
    links_that_lost_their_flag,
    parameter_of,
    with_shims,
)
from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Fix,
    Manual,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
    Wrap,
    call_of,
    shim,
)

rule = Rule(
    before="""
        bn = L.BatchNormalization(3)
        h = F.relu(bn(x, test=not train))
        y = F.dropout(h, 0.3, train)
    """,
    after="""
        bn = L.BatchNormalization(3)
        with chainer.using_config('train', train):
            h = F.relu(bn(x))
            y = F.dropout(h, 0.3)
    """,
)
_CAUSE = (
    "`train=` and `test=` were removed in 2.0, and the call now follows `chainer.config.train`; "
    "wrap it in `using_config('train', ..)` with the value that v1 used"
)
rule.symptom("call", _CAUSE, within="dropout zoneout n_step_* NStep* *Zoneout* InceptionBN")
rule.symptom("call", _CAUSE, within="*BatchNorm*", training=True)

_LINKS = with_shims(BATCH_NORMALIZATION, *RECURRENT)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    names = [*FUNCTIONS, *_LINKS, *(MODELS if file.plain else ())]
    calls = {call.node: call for call in file.calls(*names) if _has_flag(call, file)}
    clear = [call for call in calls.values() if _is_clear(call, file)]
    for call in clear:
        if flag_of(call) is TRAINING:
            yield Fix(
                call.node, "training mode is the default", *_without_flag(calls.pop(call.node))
            )
    for block in find_blocks([call for call in clear if call.node in calls], file):
        edits = [edit for call in block.calls for edit in _without_flag(calls.pop(call.node))]
        wrap = Wrap(block.statements, _using(block.flag))
        yield Fix(block.calls[0].node, "the mode now comes from `chainer.config`", wrap, *edits)
    for call in calls.values():
        yield from _approximate(call, file) if file.plain else _through_shim(call, file)


@rule.references(*FUNCTIONS)
def check_value(node: ast.expr, file: File) -> Results:
    if not file.is_called(node):
        name = short_name(file.name_of(node))
        yield Fix(node, f"whoever calls this `{name}` may pass `train`", Replace(node, shim(name)))


@rule.nodes(ast.keyword)
def check_unknown_callee(keyword: ast.keyword, file: File) -> Results:
    node = file.parent(keyword)
    if keyword.arg not in ("train", "test") or not isinstance(node, ast.Call):
        return
    targets = file.facts.targets(node)
    at_risk = file.project.ask(links_that_lost_their_flag)
    if None in targets and targets.isdisjoint(_LINKS) and keyword.arg in at_risk:
        message = f"this may be a link that no longer takes `{keyword.arg}`"
        yield Fix(node, message, Call(node, "", False, file).through(shim("call")))


def _has_flag(call: Call, file: File) -> bool:
    if file.directives.ignores(call.node, rule.name):
        return False
    if parameter_of(call) in call or call.may_hide(parameter_of(call)):
        return True
    return flag_of(call) is not TRAINING and not is_in_mode_block(call.node, file)


def _is_clear(call: Call, file: File) -> bool:
    """Whether we know what it calls and with what, so that the flag may be taken out."""
    if not call.is_certain or call.may_hide(parameter_of(call)):
        return False
    if call.name.startswith("chainer.functions.n_step_bi") and not file.plain and file.target > 2:
        return False  # `bidirectional-functions` names the shim, which needs its flag.
    # An alias may lead to the shim that `check_value` writes, which needs its flag.
    func = call.node.func
    is_own_name = short_name(call.name) == last_name(func)
    if call.name not in FUNCTIONS or (is_own_name and file.is_imported(func)):
        return True
    return call.name not in file.project.ask(names_used_as_values)


def _without_flag(call: Call) -> list[Edit]:
    return [call.drop(parameter_of(call))] if parameter_of(call) in call else []


def _using(flag: Flag) -> Code:
    return call_of(Ref("chainer.using_config"), Quoted("train"), flag.code)


def _through_shim(call: Call, file: File) -> Results:
    message = "a block cannot set the mode for this call alone"
    if call.name in FUNCTIONS:
        if call.is_by_name:
            name = short_name(call.name)
            yield Fix(call.node, message, Replace(call.node.func, shim(name)))
    # BatchNormalization becomes our own link, which takes `test` itself.
    elif call.name != BATCH_NORMALIZATION and not call.name.startswith(api.SHIM_PACKAGE):
        yield Fix(call.node, message, call.through(shim("call")))


def _approximate(call: Call, file: File) -> Results:
    name, flag, statement = parameter_of(call), flag_of(call), file.statement(call.node)
    if not call.is_certain or call.may_hide(name):
        yield Manual(
            call.node, f"pass no `{name}` to Chainer: use `chainer.using_config('train', ..)`"
        )
    elif call.name == "chainer.functions.dropout":
        ratio = Code("{} if {} else 0", call.get("ratio") or "0.5", flag.code)
        message = "outside training this dropout now draws random numbers, which shifts later draws"
        yield Manual(
            call.node, message, call.drop(name), call.set("ratio", ratio if flag.node else "0")
        )
    elif is_coverable(statement, file) and is_repeatable(flag.node) and _is_at_top(call, file):
        message = (
            "the block sets the mode for every call in this statement: check that each wants it"
        )
        yield Manual(call.node, message, Wrap([statement], _using(flag)), *_without_flag(call))
    else:
        message = f"runs in training mode now: put it under `using_config('train', {flag.key})`"
        yield Manual(call.node, message, *_without_flag(call))


def _is_at_top(call: Call, file: File) -> bool:
    """Outside lambdas and comprehensions, whose names a block cannot see."""
    return not any(
        isinstance(node, (ast.Lambda, *COMPREHENSIONS)) for node in file.ancestors(call.node)
    )
