"""What the project's loads may fill."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.containers import CONTENTS
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.training import OPTIMIZER, TRAINER
from chainercompat.migration.inference.values import UNKNOWN, Value, Values, union
from chainercompat.migration.queries.definitions import Located
from chainercompat.migration.queries.links import family, lazy_links
from chainercompat.migration.queries.objects import instances_in, may_share
from chainercompat.migration.queries.randomness import draws_anywhere
from chainercompat.migration.queries.setups import setups
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules.files import Call, File, Files

LOADERS = ("chainer.serializers.load_npz", "chainer.serializers.load_hdf5")
BEST_VALUE_TRIGGERS = [
    api.usual_name(f"chainer.training.triggers.minmax_value_trigger.{kind}ValueTrigger")
    for kind in ("Best", "Max", "Min")
]


def loaded_optimizers(project: Files) -> Values:
    """Those loaded alone or as part of a trainer. UNKNOWN stands for any optimizer."""
    loaded = union(
        file.values(node) - NONE.alone or UNKNOWN.alone for node, file in _loaded(project)
    )
    return union([_optimizers_in(value, project) for value in loaded])


def loaded_trainers(project: Files) -> Values:
    """UNKNOWN stands for any trainer."""
    return union(instances_in(node, file, TRAINER) for node, file in _loaded(project))


def _loaded(project: Files) -> list[Located]:
    """What each load fills. Where `*args` hides that, the call stands for it."""
    calls = project.calls(
        *LOADERS,
        "chainercompat.load_npz",
        "chainercompat.load_hdf5",
        *api.shim_names("load_npz", "load_hdf5"),
    )
    return [Located(argument(it.node, 1, "obj") or it.node, it.file) for it in calls]


def is_plain_model(value: Value, project: Files) -> bool:
    """A link whose own `serialize` saves more, such as its optimizer, is not plain."""
    has_own = isinstance(value, Instance) and value.own_method(project.facts.flow, "serialize")
    return value.is_a("chainer.Link") and not has_own


def _optimizers_in(value: Value, project: Files) -> Values:
    if is_plain_model(value, project):
        return frozenset()
    if value.is_a(OPTIMIZER):
        return value.alone
    facts = project.facts
    updaters = facts.attribute(value.alone, "updater") if value.is_a(TRAINER) else value.alone
    tables = facts.attribute(updaters, "_optimizers")
    return union([facts.flow.read(table, CONTENTS) or UNKNOWN.alone for table in tables])


def only_runs_forward(project: Files) -> bool:
    """Without loaded weights it may be a library, which its users train."""
    trains = project.has_attribute("backward", "setup")
    return not trains and bool(
        project.calls(
            "chainer.serializers.load_*", "chainercompat.load_*", *api.shim_names("load_*")
        )
    )


def is_resumed(node: ast.expr, file: File) -> bool:
    loaded = file.project.ask(loaded_trainers)
    if file.is_called(node) and UNKNOWN not in loaded:
        return not loaded.isdisjoint(file.values(file.parent(node)))
    return bool(loaded)


def is_only_a_model(node: ast.expr, file: File) -> bool:
    return all(is_plain_model(value, file.project) for value in file.values(node) - NONE.alone)


def is_lazy_model(node: ast.expr, file: File) -> bool:
    return may_share(family(file.values(node), file.project), file.project.ask(lazy_links))


def draws_afterwards(load: Call, file: File) -> bool:
    later = (node for node in file.nodes(ast.Call) if node.lineno > load.node.lineno)
    return file.project.ask(draws_anywhere) or any(
        file.is_a(node, "chainer.Link") for node in later
    )


def resumed_while_lazy(project: Files) -> Values:
    loaded, lazy = project.ask(loaded_optimizers), project.ask(lazy_links)
    return frozenset(
        optimizer
        for setup in (project.ask(setups) if loaded and lazy else ())
        for optimizer in setup.optimizers
        if may_share(optimizer.alone, loaded) and may_share(setup.links, lazy)
    )
