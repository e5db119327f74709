"""Read Caffe models as v1 did.

Later Chainer divides BatchNorm statistics by the file's scale blob, lets the mode override
`use_global_stats`, runs layers that v1 skipped, and no longer draws the random numbers that v1
drew while loading.
"""

import ast

from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import swap

rule = Rule(
    before="net = chainer.links.caffe.CaffeFunction(path)",
    after="net = v1.CaffeFunction(path)",
    changed_in=[2, 3, 4, 5],
)


@rule.references("chainer.links.caffe.CaffeFunction")
def check(node: ast.expr, file: File) -> Results:
    yield from swap(node, file, "the same Caffe file now gives another network")
