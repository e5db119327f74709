"""Keep the dropout masks of `n_step_birnn`, `n_step_bigru` and `n_step_bilstm`.

v1 drew the backward direction's masks from the last step to the first. Later Chainer draws them
from the first, so the same seed drops other units.
"""

import ast

from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule

rule = Rule(
    before="hy, ys = F.n_step_bigru(2, 0.5, hx, ws, bs, xs)",
    after="hy, ys = v1.n_step_bigru(2, 0.5, hx, ws, bs, xs)",
    changed_in=[4],
)


@rule.references("chainer.functions.n_step_bi*")
def check(node: ast.expr, file: File) -> Results:
    name = short_name(file.name_of(node))
    yield Fix(node, "the same seed now gives other dropout masks", Replace(node, file.shim(name)))
