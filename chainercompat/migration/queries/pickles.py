"""Whether a pickle that the project reads may hold Chainer's objects."""

from __future__ import annotations

import ast
from collections import Counter, OrderedDict

from chainercompat.migration.api.libraries import PICKLE_MODULES
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.inference.models.pickles import (
    OTHER_PICKLERS,
    Unpickled,
)
from chainercompat.migration.inference.values import UNKNOWN, union
from chainercompat.migration.queries.objects import holders, with_contents
from chainercompat.migration.queries.surroundings import member_taken
from chainercompat.migration.rules.files import Call, File, Files


def members_of(modules: tuple[str, ...], *names: str) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for module in modules for name in names)


DUMPS = members_of((*PICKLE_MODULES, *OTHER_PICKLERS), "dump", "dumps")
_DATA_ATTRIBUTES = {
    *(name for kind in (Counter, OrderedDict, list, set, str) for name in dir(kind)),
    *("iteritems", "iterkeys", "itervalues", "has_key", "decode"),
    *("T", "astype", "dtype", "max", "mean", "min", "ndim", "reshape", "shape", "size", "std"),
    *("sum", "tolist", "transpose"),
}
_TAKE_A_MODEL = ("chainer.Optimizer.*", "chainer.serializers.*", "chainer.training.*")


def may_hold_chainer(call: Call, file: File) -> bool:
    return call.node in file.project.ask(_used_as_objects) or file.project.ask(pickles_chainer)


def _used_as_objects(project: Files) -> set[ast.AST | None]:
    """The loads whose result is called, asked for an attribute that data lacks, or trained."""
    unpickled = project.held(lambda value: isinstance(value, Unpickled))
    used = [
        file.values(node)
        for node, file in holders(unpickled, project)
        if file.is_called(node) or {member_taken(node, file)} - _DATA_ATTRIBUTES - {None}
    ]
    calls = project.calls(*_TAKE_A_MODEL, "chainer.links.Classifier")
    used += [call.values(name) for call in calls for name in call.arguments]
    return {value.origin for value in union(used) if isinstance(value, Unpickled)}


def pickles_chainer(project: Files) -> bool:
    dumped = union(
        call.file.values(it) for call in project.calls(*DUMPS) for it in call.node.args[:1]
    )
    held = with_contents(dumped, project)
    return UNKNOWN in dumped or any(isinstance(it, Object) or it in VARIABLES for it in held)
