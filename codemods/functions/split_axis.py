"""Keep the result of a split into one piece a Variable.

From Chainer 2, `split_axis` gives a tuple of one. A split that is sure to make several pieces is
left alone.
"""

import ast

from chainercompat.migration.rules import Call, File, Fix, Manual, Results, Rule

rule = Rule(
    before="heads = F.split_axis(h, n, 1)",
    after="heads = F.split_axis(h, n, 1, force_tuple=False)",
)
rule.symptom(
    "call",
    "`split_axis` into one piece gives a tuple from 2.0; pass `force_tuple=False`",
    within="split_axis",
)


@rule.calls("chainer.functions.split_axis")
def check(call: Call, file: File) -> Results:
    if "force_tuple" in call or _makes_several(call) or _is_unpacked_into_several(call, file):
        return
    if call.may_hide("force_tuple"):
        yield Manual(call.node, "a single piece now comes in a tuple, unless `force_tuple=False`")
    else:
        yield Fix(
            call.node, "a single piece now comes in a tuple", call.set("force_tuple", "False")
        )


def _makes_several(call: Call) -> bool:
    cuts = call.get("indices_or_sections")
    if isinstance(cuts, (ast.List, ast.Tuple)):
        return any(not isinstance(cut, ast.Starred) for cut in cuts.elts)
    return isinstance(cuts, ast.Constant) and cuts.value != 1


def _is_unpacked_into_several(call: Call, file: File) -> bool:
    parent = file.parent(call.node)
    targets = parent.targets if isinstance(parent, ast.Assign) else ()
    return any(isinstance(each, (ast.Tuple, ast.List)) and len(each.elts) > 1 for each in targets)
