"""What the project's loads may fill."""

from __future__ import annotations

from chainercompat.migration.inference.containers import CONTENTS
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.training import OPTIMIZER, TRAINER
from chainercompat.migration.inference.values import UNKNOWN, Value, Values, union
from chainercompat.migration.queries.links import is_lazy
from chainercompat.migration.queries.objects import made_by
from chainercompat.migration.rules.files import Files

LOADERS = ("chainer.serializers.load_npz", "chainer.serializers.load_hdf5")


def lazy_links(project: Files) -> Values:
    """The links that have a parameter without a shape at first. UNKNOWN stands for any link."""
    built = project.calls("chainer.links.*", "chainercompat.v1.*")
    found = union([made_by(call) for call in built if is_lazy(call)])
    for file in project:
        for method in filter(file.is_called, file.attributes("add_uninitialized_param")):
            is_shim = file.is_imported(method)
            found |= file.values(file.parent(method).args[0] if is_shim else method.value)
    return found


def loaded_optimizers(project: Files) -> Values:
    """Those loaded alone or as part of a trainer. UNKNOWN stands for any optimizer."""
    found: Values = frozenset()
    for call in project.calls(*LOADERS, "chainercompat.load_npz", "chainercompat.load_hdf5"):
        target = call.get("obj") or next(iter(call.node.args[1:]), None)
        for value in call.file.values(target) - NONE.alone if target else UNKNOWN.alone:
            found |= _optimizers_in(value, project)
    return found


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
