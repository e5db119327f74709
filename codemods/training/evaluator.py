"""Keep v1's evaluator where the program can tell the difference.

Later evaluators switch to test mode, where v1 left dropout and BatchNormalization as the model's
own flags had them. They also hand raw arrays to the model, build no graph at all, and turn `device`
into an object. A model that sets every flag itself and only hands its inputs on keeps the stock
class.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.raw_inputs import input_risk
from chainercompat.migration.queries.runners import Risk, Runner
from chainercompat.migration.queries.syntax import method_name
from chainercompat.migration.queries.training_mode import may_read_ambient_mode
from chainercompat.migration.rules import File, Results, Rule

from ._runners import swap

rule = Rule(
    before="""
        def score(x):
            return F.sum(F.dropout(x))

        evaluator = extensions.Evaluator(batches, {}, eval_func=score)
    """,
    after="""
        def score(x):
            return F.sum(F.dropout(x))

        evaluator = v1.Evaluator(batches, {}, eval_func=score)
    """,
    changed_in=[2, 6],
)
rule.symptom(
    "call",
    "from 2.0 `Evaluator` turns `chainer.config.train` off, while v1 stayed in training mode "
    "unless the call said otherwise",
    within="dropout zoneout n_step_* NStep* *Zoneout* InceptionBN *BatchNorm*",
    training=False,
    changed_in=[2],
)


@rule.references("chainer.training.extensions.Evaluator")
def check(node: ast.expr, file: File) -> Results:
    yield from swap(node, file, _risk if file.crosses(2) else Runner.device_risk)


def _risk(runner: Runner) -> Risk | None:
    calls = [*runner.constructions, *runner.calls_in(runner.methods())]
    if not runner.constructions or any(may_read_ambient_mode([node], file) for node, file in calls):
        return Risk(
            "evaluation now runs in test mode, where v1 left dropout and BatchNormalization on",
            "override `evaluate` to run under `using_config('train', True)` if you want that",
        )
    if risk := runner.device_risk():
        return risk
    if not runner.uses_stock("evaluate"):
        return None
    if any(method_name(node) == "backward" for node, _ in runner.calls_in(runner.model_code())):
        return Risk("evaluation now builds no graph", "use `chainer.force_backprop_mode()`")
    return input_risk(runner)
