"""Keep the gradients that Chainer redefined at single points.

`leaky_relu`, `elu` and `selu` at 0, `clip` on a bound, `normalize` near 0, and the zeros of
`floor` and `ceil`. Such points are met in practice: a blank patch of image and a bias that starts
at 0 give `leaky_relu` an exact 0. So does batch normalization, for a channel that has one value in
the whole batch. A project that only runs saved weights forward is left alone.
"""

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.loads import only_runs_forward
from chainercompat.migration.queries.syntax import is_constant, short_name
from chainercompat.migration.rules import File, Files, Fix, Replace, Results, Rule

rule = Rule(
    before="h = F.leaky_relu(conv(x))",
    after="h = v1.leaky_relu(conv(x))",
    changed_in=[3, 5, 6],
)
rule.symptom("gradients", "`leaky_relu`, `elu`, `clip` and `normalize` changed at single points")

_CHANGED_IN = {"leaky_relu": 5, "elu": 6, "selu": 6, "clip": 6}  # The others changed in 3.
_DIFFERENCES = {
    "leaky_relu": "the gradient at exactly 0 was 1, and is now the slope",
    "elu": "the gradient at exactly 0 was 1, and is now `alpha`",
    "selu": "the gradient at exactly 0 was `scale`, and is now `scale * alpha`",
    "clip": "the gradient on a bound was 0, and now passes through",
    "normalize": "the gradient now treats `eps` otherwise, which shows for small norms",
    "floor": "the input's gradient was zeros, and is now None",
    "ceil": "the input's gradient was zeros, and is now None",
}


@rule.references(*(f"chainer.functions.{name}" for name in _DIFFERENCES))
def check(node: ast.expr, file: File) -> Results:
    name = short_name(file.name_of(node))
    if not file.crosses(_CHANGED_IN.get(name, 3)) or file.project.ask(only_runs_forward):
        return
    if name == "selu" and file.chainer < 3:
        return  # It came with Chainer 3, so this code is half ported.
    if name == "elu" and _has_unit_alpha(node, file):
        return
    if name in ("floor", "ceil") and not file.project.ask(_looks_at_the_graph):
        return
    yield Fix(node, _DIFFERENCES[name], Replace(node, file.shim(name)))


def _looks_at_the_graph(project: Files) -> bool:
    return project.has_attribute("grad", "creator", "volatile")


def _has_unit_alpha(node: ast.expr, file: File) -> bool:
    if call := file.call_at(node):
        is_unit = "alpha" not in call or is_constant(call["alpha"], 1)
        return is_unit and not call.may_hide("alpha")
    # Handed on as a value, as in `activation=F.elu`.
    return not file.project.ask(_passes_alpha)


def _passes_alpha(project: Files) -> bool:
    calls = project.calls("chainer.functions.elu", *api.shim_names("elu"))
    indirect = (call for call in calls if not call.file.is_imported(call.node.func))
    partials = project.calls("functools.partial")
    return any("alpha" in call or call.is_opaque for call in indirect) or any(
        keyword.arg == "alpha" for call in partials for keyword in call.node.keywords
    )
