"""What the project reports, and what it does with the reported values."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration import api
from chainercompat.migration.inference.containers import CONTENTS, Mapping
from chainercompat.migration.inference.models.training import EVALUATOR
from chainercompat.migration.inference.values import Values
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.surroundings import method_call
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules.files import File, Files

_REPORTING = ("chainer.report", "chainer.Reporter.report", "chainer.DictSummary.add")
GRAPH_USES = ("backward", "unchain_backward", "creator", "build_computational_graph")


def observations_with_tuples(project: Files) -> Values:
    """The dicts that may hold a tuple when they reach a summary."""
    given = [
        (node, call.file) for call in project.calls(*_REPORTING) for node in call.node.args[:1]
    ]
    given += [found for file in project for found in _evaluations(file)]
    tables = {it for node, file in given for it in file.values(node) if isinstance(it, Mapping)}
    read = project.facts.flow.read
    found = frozenset(
        it for it in tables if any(v.is_a("builtins.tuple") for v in read(it, CONTENTS))
    )
    return found if found and not _has_no_summary(project) else frozenset()


def entries_of(table: ast.AST) -> list[tuple[str | None, ast.expr]]:
    if isinstance(table, ast.Dict):
        return [(literal(key), value) for key, value in zip(table.keys, table.values)]
    if isinstance(table, ast.DictComp):
        return [(None, table.value)]
    return [(it.arg, it.value) for it in table.keywords] if isinstance(table, ast.Call) else []


def entries_put_in(table: ast.expr, file: File) -> list[tuple[str | None, ast.expr]]:
    """By `dict(key=..)`, `table[key] = ..` or `table.update(..)`."""
    if isinstance(table, ast.Call) and file.name_of(table.func) == "builtins.dict":
        return entries_of(table)
    if update := method_call(table, file, "update"):
        literals = [it for it in update.args if not isinstance(it, ast.Call)]
        return [entry for each in (update, *literals) for entry in entries_of(each)]
    item = file.parent(table)
    if isinstance(item, ast.Subscript) and isinstance(store := file.parent(item), ast.Assign):
        return [(literal(item.slice), store.value)] if store.targets == [item] else []
    return []


def is_used_as_tuple(key: str, project: Files) -> bool:
    """As in `'%d/%d' % observation['main/counts']`, where a list would mean something else."""
    return any(
        isinstance(file.parent(node), (ast.BinOp, ast.Compare))
        for file in project
        for node in file.nodes(ast.Subscript)
        if f"/{literal(node.slice)}".endswith(f"/{key}")
    )


def _evaluations(file: File) -> Iterator[tuple[ast.expr, File]]:
    """What an Evaluator's `evaluate` returns is reported."""
    for node in file.nodes(ast.FunctionDef):
        if node.name == "evaluate" and is_method_of(file.module.scopes[node], file, EVALUATOR):
            yield from ((it.value, file) for it in file.within(node, ast.Return) if it.value)


def _has_no_summary(project: Files) -> bool:
    """Without a Reporter of its own, it may be a library of models for a trainer."""
    summaries = ("chainer.DictSummary", "chainer.training.*", *api.shim_names("Trainer"))
    return bool(project.calls("chainer.Reporter")) and not project.calls(*summaries)


def walks_observed_graph(project: Files) -> bool:
    return any(
        not {file.scope(node) for node in file.attributes("observation")}.isdisjoint(
            map(file.scope, file.attributes(*GRAPH_USES))
        )
        for file in project
    )
