"""Report a Variable whose data is edited between its use and `backward`.

Later Chainer works out the gradient of `relu` from its output where v1 used the input, and that of
`tanh`, `sigmoid`, `softmax` and `exp` from whatever array the output holds by then. Chainer 2.x
alone does not see a new array bound to an input.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import latest_assignment
from chainercompat.migration.queries.places import occurrences
from chainercompat.migration.queries.surroundings import is_edited_in_place
from chainercompat.migration.queries.syntax import precedes
from chainercompat.migration.rules import File, Manual, Results, Rule

rule = Rule(
    before="""
        h = F.relu(x)
        h.data[0] = 0
    """,
    after="""
        h = F.relu(x)
        h.data[0] = 0
    """,
)

_RELU = "chainer.functions.relu"
_USING_THEIR_OUTPUT = frozenset(
    f"chainer.functions.{name}"
    for name in ("relu", "tanh", "sigmoid", "softmax", "log_softmax", "exp")
)


@rule.attributes("data", "array")
def check(node: ast.Attribute, file: File) -> Results:
    in_place = is_edited_in_place(node, file)
    is_rebound = isinstance(node.ctx, ast.Store) and not in_place
    if not (in_place or is_rebound) or not file.may_be_variable(node.value):
        return
    assignment = latest_assignment(node.value, file)
    made = assignment.value if assignment else None
    function = file.name_of(made.func) if isinstance(made, ast.Call) else None
    uses_output = function in _USING_THEIR_OUTPUT and file.target > 2
    if (in_place and function == _RELU) or (is_rebound and uses_output):
        yield Manual(node, "this edit now changes the gradient: edit a copy, such as `y * 1`")
    elif is_rebound and file.target == 2 and _is_between_use_and_backward(node, file):
        yield Manual(node, "backward in Chainer 2 does not see this: assign to `.data[...]`")


def _is_between_use_and_backward(node: ast.Attribute, file: File) -> bool:
    scope = file.scope(node)
    backwards = [each for each in file.attributes("backward") if file.scope(each) is scope]
    start = max((each.lineno for each in backwards if precedes(each, node)), default=0)
    uses = (each for each in occurrences(node.value, file) if start < each.lineno < node.lineno)
    return any(precedes(node, each) for each in backwards) and any(
        isinstance(file.parent(use), (ast.Call, ast.BinOp)) for use in uses
    )
