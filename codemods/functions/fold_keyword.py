"""Spell `n_fold=` as `n_folds=`.

The cross-validation helpers of `chainer.datasets` renamed that parameter.
"""

from chainercompat.migration.rules import Applies, Call, File, Fix, Results, Rule

rule = Rule(
    before="folds = chainer.datasets.get_cross_validation_datasets_random(data, n_fold=5)",
    after="folds = chainer.datasets.get_cross_validation_datasets_random(data, n_folds=5)",
    applies=Applies.ALWAYS,
)


@rule.calls("chainer.datasets.get_cross_validation_datasets*")
def check(call: Call, file: File) -> Results:
    if file.target > 2 and "n_fold" in call and not call.is_positional("n_fold"):
        yield Fix(call.node, "`n_fold` is now `n_folds`", call.rename("n_fold", "n_folds"))
