"""Report a Variable whose data is edited between its use and `backward`.

Later Chainer works out the gradient of `relu` from its output, where v1 used its input. For `tanh`,
`sigmoid`, `softmax` and `exp`, it uses whatever array the output holds when `backward` runs.
Editing those outputs now changes the gradient. Chainer 2 also ignores a new array that is assigned
to an input, which matters under `--target 2`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.gradients import is_between_use_and_backward
from chainercompat.migration.queries.surroundings import callee, is_edited_in_place, is_rebound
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
    changed_in=[2, 3],
)

_RELU = "chainer.functions.relu"
_USING_THEIR_OUTPUT = frozenset(
    f"chainer.functions.{name}"
    for name in ("relu", "tanh", "sigmoid", "softmax", "log_softmax", "exp")
)


@rule.attributes("data", "array")
def check(node: ast.Attribute, file: File) -> Results:
    in_place, rebinds = is_edited_in_place(node, file), is_rebound(node, file)
    if not (in_place or rebinds) or not file.may_be_variable(node.value):
        return
    makers = {callee(it, home) for it, home in origins(node.value, file) if type(it) is ast.Call}
    uses_output = makers & _USING_THEIR_OUTPUT and file.crosses(3)
    if (in_place and _RELU in makers and file.crosses(2)) or (rebinds and uses_output):
        yield Manual(node, "this edit now changes the gradient: edit a copy, such as `y * 1`")
    elif rebinds and file.target == 2 and is_between_use_and_backward(node, file):
        yield Manual(node, "backward in Chainer 2 does not see this: assign to `.data[...]`")
