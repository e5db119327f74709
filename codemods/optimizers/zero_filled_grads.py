"""Keep `update(lossfun)` filling the gradients with zeros, where clearing them would show.

Later optimizers clear the gradients instead. Then `a + b` gives both parameters the same gradient
array, and `F.sum(a)` gives a read-only one. That matters only if something writes to the gradients,
as a hook does, and only for a parameter that is used outside the built-in layers.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.optimizer_state import needs_zero_filled_gradients
from chainercompat.migration.queries.setups import setups
from chainercompat.migration.rules import Code, File, Fix, Insert, Manual, Results, Rule

rule = Rule(
    before="""
        model = L.Linear(3, 2)
        optimizer = optimizers.SGD()
        optimizer.setup(model)
        optimizer.add_hook(chainer.optimizer.WeightDecay(0.1))
        optimizer.update(lambda: F.sum(model.b))
    """,
    after="""
        model = L.Linear(3, 2)
        optimizer = optimizers.SGD()
        optimizer.setup(model)
        optimizer.use_cleargrads(False)
        optimizer.add_hook(chainer.optimizer.WeightDecay(0.1))
        optimizer.update(lambda: F.sum(model.b))
    """,
)
rule.symptom(
    "weights",
    "`update(lossfun)` clears gradients from 2.0, so parameters may share one and be decayed "
    "twice; call `use_cleargrads(False)`",
)

_MESSAGE = "`update(lossfun)` now clears the gradients, which may leave them shared or read-only"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for setup in file.project.ask(setups):
        if setup.file is file and needs_zero_filled_gradients(setup, file.project):
            statement = file.parent(setup.call)
            if isinstance(statement, ast.Expr) and not isinstance(setup.holder, ast.Call):
                keep = Code("{}.use_cleargrads(False)", ast.unparse(setup.holder or statement))
                yield Fix(setup.call, _MESSAGE, Insert(statement, keep))
            else:
                yield Manual(setup.call, f"{_MESSAGE}; call `use_cleargrads(False)` on it")
