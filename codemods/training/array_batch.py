"""Hand `concat_examples` a list where the batch may be an array.

Chainer 7 tests the batch for truth, which an array of several rows refuses.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import ARRAYS
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN
from chainercompat.migration.rules import Applies, Call, File, Fix, Ref, Results, Rule, call_of

rule = Rule(
    before="x = chainer.dataset.concat_examples(images[:10])",
    after="x = chainer.dataset.concat_examples(list(images[:10]))",
    applies=Applies.ALWAYS,
)


@rule.calls("chainer.dataset.concat_examples")
def check(call: Call, file: File) -> Results:
    values = call.values("batch")
    is_cut = isinstance(call.get("batch"), ast.Subscript)
    is_cut_from_unknown = is_cut and values & {UNKNOWN, FOREIGN}
    if file.target > 2 and (values & ARRAYS or is_cut_from_unknown):
        as_list = call_of(Ref("builtins.list"), call["batch"])
        yield Fix(call.node, "the batch can no longer be an array", call.set("batch", as_list))
