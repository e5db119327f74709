"""Keep the scale of Glorot initializers on convolutions.

Chainer 2 multiplied fan-out by the kernel's area, in `GlorotNormal`, `GlorotUniform` and
`initializer.get_fans`. An initializer that only ever fills matrices is left alone.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import reads
from chainercompat.migration.queries.objects import is_only_given_to
from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import links, swap

rule = Rule(
    before="conv = L.Convolution2D(3, 4, 5, initialW=initializers.GlorotNormal())",
    after="conv = L.Convolution2D(3, 4, 5, initialW=v1.GlorotNormal())",
)
rule.symptom("scale", "Glorot initializers count the kernel in `fan_out` from 2.0")

_MESSAGE = "fan-out now counts the kernel's area"
_OF_MATRICES = frozenset(
    links("Linear EmbedID Highway SimplifiedDropconnect LSTM StatelessLSTM GRU StatefulGRU")
    + links("StatelessGRU")
)


@rule.references("chainer.initializers.GlorotNormal", "chainer.initializers.GlorotUniform")
def check(node: ast.expr, file: File) -> Results:
    if not (file.is_called(node) and is_only_given_to(file.parent(node), file, _OF_MATRICES)):
        yield from swap(node, file, _MESSAGE)


@rule.references("chainer.initializer.get_fans")
def check_fans(node: ast.expr, file: File) -> Results:
    if not (file.is_called(node) and _ignores_fan_out(file.parent(node), file)):
        yield from swap(node, file, _MESSAGE)


def _ignores_fan_out(call: ast.Call, file: File) -> bool:
    use = file.parent(call)
    if isinstance(use, ast.Subscript):
        return is_constant(use.slice, 0)
    if not isinstance(use, ast.Assign) or not isinstance(use.targets[0], ast.Tuple):
        return False
    fan_out = use.targets[0].elts[-1]
    return isinstance(fan_out, ast.Name) and not reads(fan_out, file)
