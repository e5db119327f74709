"""Use an optimizer that owns its state, where the program depends on that.

From Chainer 2 the state hangs on each parameter. So a second optimizer on a link takes over the
first, a link added after `setup` is never trained, a tied parameter is stepped twice, Adam ignores
an assignment to `t`, and a subclass's `update_one` is not called. An optimizer that is set up once,
on one link, stays the stock one.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.models.training import OPTIMIZER
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.objects import is_alias_of_base, stock_class
from chainercompat.migration.queries.optimizer_state import reasons_to_own_state
from chainercompat.migration.queries.surroundings import classes_tested_for
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, shim

rule = Rule(
    before="""
        model = L.Linear(3, 2)
        fast, slow = optimizers.Adam(), optimizers.SGD()
        fast.setup(model)
        slow.setup(model)
    """,
    after="""
        model = L.Linear(3, 2)
        fast, slow = v1.Adam(), v1.SGD()
        fast.setup(model)
        slow.setup(model)
    """,
)
rule.symptom(
    "weights",
    "from 2.0 two optimizers on one link share their state, and an optimizer's own "
    "`update_one_cpu` is not called",
)

_BASES = (OPTIMIZER, "chainer.GradientMethod")
_CLASSES = api.release(1).subclasses(OPTIMIZER)


@rule.references(*_CLASSES)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    if reason := _reason(node, name, file):
        message = f"the optimizer must own its state, as in v1: {reason}"
        yield Fix(node, message, Replace(node, shim(short_name(name))))


def _reason(node: ast.expr, name: str, file: File) -> str | None:
    parent = file.parent(node)
    if isinstance(parent, ast.ClassDef) or (name in _BASES and is_alias_of_base(node, file)):
        return "this subclass is written for v1's methods"
    if getattr(parent, "value", None) is node and isinstance(parent, ast.Attribute):
        return (
            "a subclass calls its method"
            if is_method_of(file.scope(node), file, OPTIMIZER)
            else None
        )
    if name in _BASES:
        return "it gets its methods by assignment" if file.is_called(node) else None
    needed = file.project.ask(reasons_to_own_state)
    kin = [reason for value, reason in needed.items() if stock_class(value) == name]
    if file.is_called(node) and name not in file.project.ask(classes_tested_for):
        kin = [needed[value] for value in file.values(parent) if value in needed]
    elif any(stock_class(cls.instance) == name for cls in file.facts.classes):
        kin.append("the class has a subclass, and instances are tested for it")
    return needed.get(UNKNOWN) or min(kin, default=None)
