"""Update how code from before Chainer 1.5 reached its parameters. It failed on 1.24 already.

`layer.gW` is `layer.W.grad`, an optimizer is set up on a link and not on a pair of tuples, and a
Function cannot hold parameters.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.models.training import OPTIMIZER
from chainercompat.migration.queries.objects import derives_from, stock_class
from chainercompat.migration.queries.places import same
from chainercompat.migration.rules import Call, Code, File, Fix, Manual, Replace, Results, Rule

rule = Rule(
    before="""
        layer = L.Linear(3, 2)
        print(layer.gW)
    """,
    after="""
        layer = L.Linear(3, 2)
        print(layer.W.grad)
    """,
)


@rule.attributes("gW", "gb", "ggamma", "gbeta")
def check_gradient(node: ast.Attribute, file: File) -> Results:
    if all(
        stock_class(value).startswith("chainer.links") and not isinstance(value, Instance)
        for value in file.values(node.value)
    ):
        name = node.attr[1:]
        gradient = Code(f"{{}}.{name}.grad", node.value)
        yield Fix(node, f"`{name}` is a Variable that holds its gradient", Replace(node, gradient))


@rule.calls(f"{OPTIMIZER}.setup")
def check_setup(call: Call, file: File) -> Results:
    pair = call.get("link")
    if not isinstance(pair, (ast.Tuple, ast.List)):
        return
    message = "an optimizer is set up on a link"
    parts = [each for each in pair.elts if isinstance(each, ast.Attribute)]
    is_whole = [each.attr for each in parts] == ["parameters", "gradients"]
    if is_whole and same(parts[0].value, parts[1].value, file):
        yield Fix(pair, message, Replace(pair, parts[0].value))
    else:
        yield Manual(pair, f"{message}: put these parameters in a Chain, and pass that")


@rule.calls("chainer.optimizers.Adam")
def check_adam(call: Call, file: File) -> Results:
    if "lam" in call:
        message = "from Chainer 1.3 Adam has no `lam`, so `beta1` does not decay"
        yield Manual(call.node, message, call.drop("lam"))


@rule.nodes(ast.ClassDef)
def check_function(node: ast.ClassDef, file: File) -> Results:
    has_parameters = file.module.scopes[node].binds("parameter_names")
    if has_parameters and derives_from(node, file, "chainer.Function"):
        yield Manual(
            node,
            "from Chainer 1.5 a Function's `parameter_names` are not trained: keep the parameters "
            "in a Link, and pass them to the Function as inputs",
        )
