"""Which stock optimizers must keep their state the v1 way, and why."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.inference.models.training import OPTIMIZER, UPDATER
from chainercompat.migration.inference.values import UNKNOWN, Value, Values, union
from chainercompat.migration.queries.gradients import keeps_gradient_arrays, zeroes_gradients
from chainercompat.migration.queries.late_members import with_late_members, with_tied_parameters
from chainercompat.migration.queries.objects import (
    defines,
    holders,
    instances_in,
    may_share,
    owners_of,
    set_by_name,
)
from chainercompat.migration.queries.setups import Setup, optimizers_in
from chainercompat.migration.queries.shared_links import with_shared_links
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules.files import File, Files

REMOVED_METHODS = (
    "zero_grads",
    "clip_grads",
    "weight_decay",
    "compute_grads_norm",
    "accumulate_grads",
)

_INTERNALS = ("_states", "_hooks", "prepare", "init_state", "update_one", "update_one_cpu")
# Assigning these means something else to a stock optimizer.
_SETTINGS = ("t", "target", "eta", "weight_decay_rate", "amsgrad", "adabound", "eps_inside_sqrt")
_LISTING = ("builtins.vars", "builtins.dir", "copy.copy")
_OF_ONE_KIND = dict.fromkeys(_SETTINGS[2:6], "Adam") | {"eps_inside_sqrt": "RMSprop"}
PER_PARAMETER_HOOKS = [
    f"chainer.optimizer.{n}" for n in ("WeightDecay", "Lasso", "GradientHardClipping")
]
_BARE_LINKS = tuple(f"chainer.links.{name}" for name in ("Parameter", "Bias", "Scale"))
# These give each input a gradient array of its own.
_LAYERS = ("linear", "convolution", "embed_id", "matmul", "batch_normalization", "Parameter")


def reasons_to_own_state(project: Files) -> dict[Value, str]:
    """UNKNOWN stands for every optimizer."""
    groups = {
        "another optimizer is set up on the same parameters": with_shared_links,
        "a parameter is tied to two paths": with_tied_parameters,
        "the link's members change after `setup`": with_late_members,
    }
    found = {
        optimizer: reason
        for reason, find in groups.items()
        for setup in find(project)
        for optimizer in setup.optimizers
    }
    for file in project:
        for node in _v1_uses(file):
            found |= dict.fromkeys(_receivers(node, file), f"the program uses its `{node.attr}`")
    if project.ask(keeps_gradient_arrays):
        reason = "it runs backward, and the program keeps gradient arrays that backward filled"
        found |= dict.fromkeys(_running_backward(project), reason)
    listed = [call.file.values(it) for call in project.calls(*_LISTING) for it in call.node.args]
    for value in union([*listed, owners_of(project, "__dict__")]):
        if value.is_a(OPTIMIZER):
            found[value] = "the program looks for its settings among its attributes"
    for node, file in set_by_name(project, *_SETTINGS[:2]):
        optimizers = (value for value in file.values(node) if value.is_a(OPTIMIZER))
        if literal(file.parent(node).args[1]):
            found |= dict.fromkeys(optimizers, "the program sets its `t` or its `target`")
    return found


def _running_backward(project: Files) -> Iterator[Value]:
    """The optimizers that are given a loss function, by the program or by an updater."""
    if project.calls(UPDATER, "chainer.training.updater.*"):
        yield UNKNOWN
    for file, method in project.attributes("update"):
        if file.is_called(method) and file.parent(method).args:
            yield from (it for it in file.values(method.value) if it.is_a(OPTIMIZER))


def _v1_uses(file: File) -> Iterator[ast.Attribute]:
    yield from file.attributes(*_INTERNALS)
    yield from (node for node in file.attributes(*_SETTINGS) if isinstance(node.ctx, ast.Store))
    for node in file.attributes(*REMOVED_METHODS):
        is_loaded = isinstance(node.ctx, ast.Load)
        if is_loaded and not is_rewritable(node, file) and not _is_data(node, file):
            yield node


def _is_data(node: ast.Attribute, file: File) -> bool:
    """As `args.weight_decay` is."""
    return not file.is_called(node) and not file.is_a(node.value, OPTIMIZER)


def _receivers(node: ast.Attribute, file: File) -> Values:
    is_telling = node.attr in ("_states", *REMOVED_METHODS)
    found = (
        optimizers_in(node.value, file) if is_telling else instances_in(node.value, file, OPTIMIZER)
    )
    if kind := _OF_ONE_KIND.get(node.attr):
        return frozenset(v for v in found if v is UNKNOWN or v.is_a(f"chainer.optimizers.{kind}"))
    return found


def is_rewritable(method: ast.Attribute, file: File) -> bool:
    """Whether this is a call of one of the removed methods, on nothing but a stock optimizer."""
    values = file.values(method.value)
    if not file.is_called(method) or not optimizers_in(method.value, file):
        return False
    if UNKNOWN in values:
        return method.attr not in file.project.ask(_methods_defined)
    return not any(defines(value, method.attr) for value in values)


def _methods_defined(project: Files) -> set[str]:
    """Those of the removed methods that some class of the project has for itself."""
    return {
        name for cls in project.facts.classes for name in REMOVED_METHODS if cls.scope.binds(name)
    }


def is_v1_optimizer(value: Value, project: Files) -> bool:
    """Whether it is one of the shims, or is about to be."""
    if project.options.plain or not isinstance(value, Object) or not value.base:
        return False
    needed = project.ask(reasons_to_own_state)
    return isinstance(value, Instance) or value.base.is_shim or bool({value, UNKNOWN} & set(needed))


def called_hooks(project: Files) -> Values:
    """The hooks that the program calls, or whose kernel it asks for."""
    if not any(file.references(*PER_PARAMETER_HOOKS) for file in project):
        return frozenset()
    hooks = project.held(lambda value: value.is_a(*PER_PARAMETER_HOOKS))
    called = (file.values(node) for node, file in holders(hooks, project) if file.is_called(node))
    return hooks & union([*called, owners_of(project, "kernel")])


def needs_zero_filled_gradients(setup: Setup, project: Files) -> bool:
    def calls(name: str) -> list[ast.Call]:
        return [
            file.parent(method)
            for file, method in project.attributes(name)
            if file.is_called(method)
            and may_share(optimizers_in(method.value, file), setup.optimizers)
        ]

    has_updater = bool(project.calls(UPDATER, "chainer.training.updater.*"))
    takes_loss = has_updater or any(call.args or call.keywords for call in calls("update"))
    writes = calls("add_hook") or zeroes_gradients(project)
    return bool(
        takes_loss
        and writes
        and not calls("use_cleargrads")
        and not all(is_v1_optimizer(each, project) for each in setup.optimizers)
        and project.ask(_uses_bare_parameters)
    )


def _uses_bare_parameters(project: Files) -> bool:
    return bool(project.calls(*_BARE_LINKS)) or any(
        _is_operand(*each) for each in holders(PARAMETER.alone, project)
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
