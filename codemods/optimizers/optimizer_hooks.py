"""Use v1's hooks where the program calls one itself, derives from one, or adds noise.

From Chainer 2 these hooks are called with a rule and a parameter, not with the optimizer.
`GradientNoise` draws in the order of the parameters, which changed too.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.objects import is_alias_of_base, stock_class
from chainercompat.migration.queries.optimizer_state import PER_PARAMETER_HOOKS, called_hooks
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, shim

rule = Rule(
    before="chainer.optimizer.WeightDecay(0.1)(optimizer)",
    after="v1.WeightDecay(0.1)(optimizer)",
)

_OF_NOISE = ("chainer.optimizer.GradientNoise", "chainer.optimizer.exponential_decay_noise")


@rule.references(*PER_PARAMETER_HOOKS, *_OF_NOISE)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    called = file.project.ask(called_hooks)
    if name in _OF_NOISE:
        message = "the noise is drawn in the order of the parameters, which changed"
    elif file.is_called(node) and called.isdisjoint(file.values(file.parent(node))):
        return
    elif file.is_called(node) or _is_inherited(node, file) or name in map(stock_class, called):
        message = "the stock hook is no longer called with the optimizer"
    else:
        return
    yield Fix(node, message, Replace(node, shim(short_name(name))))


def _is_inherited(node: ast.expr, file: File) -> bool:
    """As a base class, or as in `WeightDecay.__call__(self, opt)`."""
    is_named = isinstance(file.parent(node), (ast.ClassDef, ast.Attribute))
    return is_named or is_alias_of_base(node, file)
