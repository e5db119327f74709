"""Give `chainer.report` a list where it was given a tuple.

Before Chainer 5, `LogReport` and `Evaluator` skipped a reported tuple, so a program could pass one
to its own extension. Now they read it as a value and its weight: they average a pair of numbers,
and raise for most other tuples. They still skip a list.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.observations import (
    entries_of,
    entries_put_in,
    is_used_as_tuple,
    observations_with_tuples,
)
from chainercompat.migration.rules import (
    Code,
    File,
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
    changed_in=[5],
)

_CHANGE = "a summary now reads a tuple as a value and its weight, where it used to skip it"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    observations = file.project.ask(observations_with_tuples)
    for table in file.holding_any(observations):
        for key, value in entries_put_in(table, file):
            yield from _check_entry(key, value, file)
    for table in file.nodes(ast.Dict) + file.nodes(ast.DictComp) if observations else ():
        if not observations.isdisjoint(file.values(table)):
            for key, value in entries_of(table):
                yield from _check_entry(key, value, file)


@rule.attributes("observation")
def check_observation(node: ast.Attribute, file: File) -> Results:
    if file.may_be_a(node.value, "chainer.training.Trainer"):
        for key, value in entries_put_in(node, file):
            yield from _check_entry(key, value, file)


def _check_entry(key: str | None, value: ast.expr, file: File) -> Results:
    if not file.is_a(value, "builtins.tuple"):
        return
    if key and is_used_as_tuple(key, file.project):
        yield Manual(value, f"{_CHANGE}; report a list, and make a tuple of it where it is read")
    elif isinstance(value, ast.Tuple):
        template = ", ".join(["{}"] * len(value.elts))
        yield Fix(value, _CHANGE, Replace(value, Code(f"[{template}]", *value.elts)))
    else:
        yield Fix(value, _CHANGE, Replace(value, call_of(Ref("builtins.list"), value)))
