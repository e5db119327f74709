"""Drop the `invoke_before_training` that Chainer 2's `extend` took and ignored.

Chainer 3 refuses it.
"""

from chainercompat.migration.queries.extensions import FLAG
from chainercompat.migration.rules import Call, File, Fix, Results, Rule

rule = Rule(
    before="training.Trainer(updater).extend(log, invoke_before_training=True)",
    after="training.Trainer(updater).extend(log)",
    changed_in=[3],
    example_from=2,
)


@rule.calls("chainer.training.Trainer.extend")
def check(call: Call, file: File) -> Results:
    if file.chainer == 2 and FLAG in call:
        yield Fix(call.node, f"`{FLAG}` had no effect, and is gone", call.drop(FLAG))
