"""Keep v1's trainer where the program resumes it, or relies on what later ones dropped.

v1 saved no triggers and no running means, so after a resume every overdue epoch trigger fired at
once: an extra evaluation, and an extra step of a learning-rate schedule. It also kept the graph of
reported Variables, and obeyed `invoke_before_training`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.extensions import FLAG, remaining_flags
from chainercompat.migration.queries.surroundings import is_in_isinstance
from chainercompat.migration.rules import (
    Call,
    File,
    Files,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    shim,
)

rule = Rule(
    before="""
        trainer = training.Trainer(updater, (20, 'epoch'))
        serializers.load_npz(snapshot, trainer)
    """,
    after="""
        trainer = v1.Trainer(updater, (20, 'epoch'))
        serializers.load_npz(snapshot, trainer)
    """,
)

_TRAINER = "chainer.training.Trainer"
_LOADERS = [
    f"{package}.{name}"
    for package in ("chainer.serializers", "chainercompat")
    for name in ("load_npz", "load_hdf5")
]
_GRAPH_USES = ("backward", "unchain_backward", "creator", "build_computational_graph")
_NO_GRAPH = "reported Variables now lose their graph"
_KEEP_GRAPH = "set `chainer.config.keep_graph_on_report`"


@rule.references(_TRAINER)
def check(node: ast.expr, file: File) -> Results:
    if is_in_isinstance(node, file):
        return
    if _is_resumed(node, file):
        change = (
            "after a resume, v1 fired overdue epoch triggers at once and later Chainer does not"
        )
        cure = "expect one evaluation and one step of each schedule less"
    elif file.project.ask(_walks_observed_graph):
        change, cure = _NO_GRAPH, _KEEP_GRAPH
    elif not file.plain and file.project.ask(remaining_flags):
        change, cure = f"later trainers do not know `{FLAG}`", ""
    else:
        return
    if file.plain:
        yield Manual(node, f"{change}: {cure}")
    else:
        yield Fix(node, change, Replace(node, shim("Trainer")))


@rule.calls("chainer.Reporter")
def check_reporter(call: Call, file: File) -> Results:
    for node in file.attributes(*_GRAPH_USES):
        if isinstance(node.value, ast.Subscript) and file.scope(node) is file.scope(call.node):
            yield Manual(node, f"{_NO_GRAPH}: {_KEEP_GRAPH}")


def _is_resumed(node: ast.expr, file: File) -> bool:
    loaded = file.project.ask(_loaded_trainers)
    if file.is_called(node) and UNKNOWN not in loaded:
        return not loaded.isdisjoint(file.values(file.parent(node)))
    return bool(loaded)


def _loaded_trainers(project: Files) -> Values:
    """With UNKNOWN among them, if something that we lost track of goes by the name of one."""
    return union(
        value.alone
        for call in project.calls(*_LOADERS)
        for node in (*call.node.args[1:2], *filter(None, [call.get("obj")]))
        for value in call.file.values(node)
        if value.is_a(_TRAINER) or (value is UNKNOWN and "trainer" in ast.unparse(node).lower())
    )


def _walks_observed_graph(project: Files) -> bool:
    return any(
        not {file.scope(node) for node in file.attributes("observation")}.isdisjoint(
            map(file.scope, file.attributes(*_GRAPH_USES))
        )
        for file in project
    )
