"""Keep `update(lossfun)` filling the gradients with zeros, where clearing them would show.

After clearing, two parameters that are added get one gradient array, and one that is summed gets a
read-only array. That matters only if something then writes to the gradients, as a hook does, and
only to a parameter that is used outside the built-in layers.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.inference.models.training import UPDATER
from chainercompat.migration.queries.objects import may_share
from chainercompat.migration.queries.optimizer_state import is_v1_optimizer
from chainercompat.migration.queries.setups import Setup, optimizers_in, setups
from chainercompat.migration.rules import Code, File, Files, Fix, Insert, Manual, Results, Rule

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
_BARE_LINKS = tuple(f"chainer.links.{name}" for name in ("Parameter", "Bias", "Scale"))
# These give each input a gradient array of its own.
_LAYERS = ("linear", "convolution", "embed_id", "matmul", "batch_normalization", "Parameter")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for setup in file.project.ask(setups):
        if setup.file is file and _is_at_risk(setup, file.project):
            statement = file.parent(setup.call)
            if isinstance(statement, ast.Expr) and not isinstance(setup.holder, ast.Call):
                keep = Code("{}.use_cleargrads(False)", ast.unparse(setup.holder or statement))
                yield Fix(setup.call, _MESSAGE, Insert(statement, keep))
            else:
                yield Manual(setup.call, f"{_MESSAGE}; call `use_cleargrads(False)` on it")


def _is_at_risk(setup: Setup, project: Files) -> bool:
    def calls(name: str) -> list[ast.Call]:
        return [
            file.parent(method)
            for file, method in project.attributes(name)
            if file.is_called(method)
            and may_share(optimizers_in(method.value, file), setup.optimizers)
        ]

    has_updater = bool(project.calls(UPDATER, "chainer.training.updater.*"))
    takes_loss = has_updater or any(call.args or call.keywords for call in calls("update"))
    writes = calls("add_hook") or project.has_attribute("zerograds", "zerograd", "zero_grads")
    return bool(
        takes_loss
        and writes
        and not calls("use_cleargrads")
        and not all(is_v1_optimizer(each, project) for each in setup.optimizers)
        and project.ask(_uses_bare_parameters)
    )


def _uses_bare_parameters(project: Files) -> bool:
    return bool(project.calls(*_BARE_LINKS)) or any(
        _is_operand(node, file) for file in project for node in file.holding_any(PARAMETER.alone)
    )


def _is_operand(node: ast.AST, file: File) -> bool:
    parent = file.parent(node)
    if isinstance(parent, ast.Call):
        callee = file.name_of(parent.func) or ""
        is_check = callee.startswith("builtins.") and callee != "builtins.sum"
        return not is_check and not any(word in callee for word in _LAYERS)
    if isinstance(parent, ast.Attribute):
        return parent.attr in ("T", "reshape", "transpose")
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and not isinstance(parent, (ast.Compare, ast.Assign, ast.Expr))
