"""Move a snapshot's `trigger` to `trainer.extend`.

Chainer 2 took the argument from `snapshot` and `snapshot_object`. A trigger that `extend` is
already given wins, as it did in v1.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.extensions import as_extend
from chainercompat.migration.queries.syntax import is_none, short_name
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Insert,
    Manual,
    Replace,
    Results,
    Rule,
    shim,
)

rule = Rule(
    before="trainer.extend(extensions.snapshot(trigger=(5, 'epoch')))",
    after="trainer.extend(extensions.snapshot(), trigger=(5, 'epoch'))",
)

_CHANGE = "a snapshot no longer takes `trigger`"


@rule.calls("chainer.training.extensions.snapshot", "chainer.training.extensions.snapshot_object")
def check(call: Call, file: File) -> Results:
    if "trigger" not in call and not call.may_hide("trigger"):
        return
    parent, trigger = file.parent(call.node), call.get("trigger")
    extend = as_extend(parent, file)
    if trigger and extend and extend.get("extension") is call.node and not extend.is_opaque:
        is_overruled = not is_none(extend.get("trigger"))
        moved = [] if is_overruled else [extend.set("trigger", trigger)]
        yield Fix(call.node, _CHANGE, call.drop("trigger"), *moved)
    elif trigger and isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name):
        setting = Code("{}.trigger = {}", parent.targets[0].id, trigger)
        yield Fix(call.node, _CHANGE, call.drop("trigger"), Insert(parent, setting))
    elif trigger and file.plain:
        message = f"{_CHANGE}: pass `trigger={ast.unparse(trigger)}` to `extend`"
        yield Manual(call.node, message, call.drop("trigger"))
    else:
        yield Fix(call.node, _CHANGE, Replace(call.node.func, shim(short_name(call.name))))
