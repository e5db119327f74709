"""Report a list in place of a tuple, which summaries now read as a value and its weight.

v1 left a tuple out of its means, as it did everything but a scalar, so that a program could hand
one to its own extension. Now `LogReport` and `Evaluator` average a pair of numbers, and raise for
most other tuples. They still pass over a list.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.containers import CONTENTS, Mapping
from chainercompat.migration.inference.values import Values
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.surroundings import method_call
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import (
    Code,
    File,
    Files,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="chainer.report({'loss': loss, 'counts': (hits, total)}, model)",
    after="chainer.report({'loss': loss, 'counts': [hits, total]}, model)",
)

_TUPLE = "builtins.tuple"
_REPORTING = ("chainer.report", "chainer.Reporter.report", "chainer.DictSummary.add")
_EVALUATOR = "chainer.training.extensions.Evaluator"
_CHANGE = "a summary now reads a tuple as a value and its weight, where v1 passed over it"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    observations = file.project.ask(_observations_with_tuples)
    for table in file.holding_any(observations):
        for key, value in _entries_put_in(table, file):
            yield from _check_entry(key, value, file)
    for table in file.nodes(ast.Dict) + file.nodes(ast.DictComp) if observations else ():
        if not observations.isdisjoint(file.values(table)):
            for key, value in _entries_of(table):
                yield from _check_entry(key, value, file)


@rule.attributes("observation")
def check_observation(node: ast.Attribute, file: File) -> Results:
    if file.may_be_a(node.value, "chainer.training.Trainer"):
        for key, value in _entries_put_in(node, file):
            yield from _check_entry(key, value, file)


def _check_entry(key: str | None, value: ast.expr, file: File) -> Results:
    if file.target < 5 or not file.is_a(value, _TUPLE):
        return
    if key and _is_used_as_tuple(key, file.project):
        yield Manual(value, f"{_CHANGE}; report a list, and make a tuple of it where it is read")
    elif isinstance(value, ast.Tuple):
        template = ", ".join(["{}"] * len(value.elts))
        yield Fix(value, _CHANGE, Replace(value, Code(f"[{template}]", *value.elts)))
    else:
        yield Fix(value, _CHANGE, Replace(value, call_of(Ref("builtins.list"), value)))


def _observations_with_tuples(project: Files) -> Values:
    """The dicts that may hold a tuple when they reach a summary."""
    given = [
        (node, call.file) for call in project.calls(*_REPORTING) for node in call.node.args[:1]
    ]
    given += [found for file in project for found in _evaluations(file)]
    tables = {it for node, file in given for it in file.values(node) if isinstance(it, Mapping)}
    read = project.facts.flow.read
    found = frozenset(it for it in tables if any(v.is_a(_TUPLE) for v in read(it, CONTENTS)))
    return found if found and not _has_no_summary(project) else frozenset()


def _evaluations(file: File) -> Iterator[tuple[ast.expr, File]]:
    """What an Evaluator's `evaluate` returns is reported."""
    for node in file.nodes(ast.FunctionDef) if "evaluate" in file.text else ():
        if node.name == "evaluate" and is_method_of(file.module.scopes[node], file, _EVALUATOR):
            yield from ((it.value, file) for it in file.within(node, ast.Return) if it.value)


def _has_no_summary(project: Files) -> bool:
    """Without a Reporter of its own, it may be a library of models for a trainer."""
    summaries = ("chainer.DictSummary", "chainer.training.*", "chainercompat.v1.Trainer")
    return bool(project.calls("chainer.Reporter")) and not project.calls(*summaries)


def _entries_of(table: ast.AST) -> list[tuple[str | None, ast.expr]]:
    if isinstance(table, ast.Dict):
        return [(literal(key), value) for key, value in zip(table.keys, table.values)]
    if isinstance(table, ast.DictComp):
        return [(None, table.value)]
    return [(it.arg, it.value) for it in table.keywords] if isinstance(table, ast.Call) else []


def _entries_put_in(table: ast.expr, file: File) -> list[tuple[str | None, ast.expr]]:
    """By `dict(key=..)`, `table[key] = ..` or `table.update(..)`."""
    if isinstance(table, ast.Call) and file.name_of(table.func) == "builtins.dict":
        return _entries_of(table)
    if update := method_call(table, file, "update"):
        literals = [it for it in update.args if not isinstance(it, ast.Call)]
        return [entry for each in (update, *literals) for entry in _entries_of(each)]
    item = file.parent(table)
    if isinstance(item, ast.Subscript) and isinstance(store := file.parent(item), ast.Assign):
        return [(literal(item.slice), store.value)] if store.targets == [item] else []
    return []


def _is_used_as_tuple(key: str, project: Files) -> bool:
    """As in `'%d/%d' % observation['main/counts']`, where a list would mean something else."""
    return any(
        isinstance(file.parent(node), (ast.BinOp, ast.Compare))
        for file in project
        for node in file.nodes(ast.Subscript)
        if f"/{literal(node.slice)}".endswith(f"/{key}")
    )
