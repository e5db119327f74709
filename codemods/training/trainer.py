"""Keep v1's trainer where the program resumes it, or relies on what later ones dropped.

v1 saved no triggers and no running means, so after a resume every overdue epoch trigger fired at
once: an extra evaluation, and an extra step of a learning-rate schedule. It also kept the graph of
reported Variables, and obeyed `invoke_before_training`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.training import TRAINER
from chainercompat.migration.queries.extensions import FLAG, remaining_flags
from chainercompat.migration.queries.loads import BEST_VALUE_TRIGGERS, is_resumed
from chainercompat.migration.queries.observations import GRAPH_USES, walks_observed_graph
from chainercompat.migration.queries.surroundings import is_in_isinstance
from chainercompat.migration.rules import Call, File, Fix, Manual, Replace, Results, Rule, shim

rule = Rule(
    before="""
        trainer = training.Trainer(updater, (20, 'epoch'))
        serializers.load_npz(snapshot, trainer)
    """,
    after="""
        trainer = v1.Trainer(updater, (20, 'epoch'))
        serializers.load_npz(snapshot, trainer)
    """,
    changed_in=[2, 3, 6],
)

_SCHEDULE = "chainer.training.triggers.ManualScheduleTrigger"
_NO_GRAPH = "reported Variables now lose their graph"
_KEEP_GRAPH = "set `chainer.config.keep_graph_on_report`"


@rule.only(2)
@rule.references(TRAINER)
def check(node: ast.expr, file: File) -> Results:
    if is_in_isinstance(node, file):
        return
    if is_resumed(node, file):
        change = (
            "after a resume, v1 fired overdue epoch triggers at once and later Chainer does not"
        )
        cure = "expect one evaluation and one step of each schedule less"
    elif file.project.ask(walks_observed_graph):
        change, cure = _NO_GRAPH, _KEEP_GRAPH
    elif not file.plain and file.project.ask(remaining_flags):
        change, cure = f"later trainers do not know `{FLAG}`", ""
    else:
        return
    if file.plain:
        yield Manual(node, f"{change}: {cure}")
    else:
        yield Fix(node, change, Replace(node, shim("Trainer")))


@rule.only(2)
@rule.calls("chainer.Reporter")
def check_reporter(call: Call, file: File) -> Results:
    for node in file.attributes(*GRAPH_USES):
        if isinstance(node.value, ast.Subscript) and file.scope(node) is file.scope(call.node):
            yield Manual(node, f"{_NO_GRAPH}: {_KEEP_GRAPH}")


@rule.references(TRAINER)
def check_later(node: ast.expr, file: File) -> Results:
    if file.crosses(2) or is_in_isinstance(node, file) or not is_resumed(node, file):
        return
    if file.crosses(3):
        change = "after a resume, overdue epoch triggers no longer fire at once"
    elif file.project.calls(*BEST_VALUE_TRIGGERS, _SCHEDULE):
        change = "a resumed trigger now knows its best value, and whether its schedule has run out"
    else:
        return
    yield Fix(node, change, Replace(node, file.shim("Trainer")))
