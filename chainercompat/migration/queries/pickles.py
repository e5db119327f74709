"""Whether a pickle that the project reads may hold Chainer's objects."""

from __future__ import annotations

import ast
from collections import Counter, OrderedDict

from chainercompat.migration.inference.containers import CONTENTS, Collection, Mapping
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.inference.models.pickles import (
    OTHER_PICKLERS,
    PICKLE_MODULES,
    Unpickled,
)
from chainercompat.migration.inference.values import UNKNOWN, Value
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
    found = set()
    unpickled = project.held(lambda value: isinstance(value, Unpickled))
    for file in project:
        loaded = file.holding_any(unpickled)
        uses = [node for node in loaded if file.is_called(node) or _is_asked(node, file)]
        for call in file.calls(*_TAKE_A_MODEL, "chainer.links.Classifier"):
            uses += call.arguments.values()
        for node in uses:
            found |= {value.origin for value in file.values(node) if isinstance(value, Unpickled)}
    return found


def _is_asked(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    return isinstance(parent, ast.Attribute) and parent.attr not in _DATA_ATTRIBUTES


def pickles_chainer(project: Files) -> bool:
    dumped = [call for call in project.calls(*DUMPS) if call.node.args]
    waiting = [value for call in dumped for value in call.file.values(call.node.args[0])]
    if UNKNOWN in waiting:
        return True
    seen: set[Value] = set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, Object) or value in VARIABLES:
            return True
        if isinstance(value, (Collection, Mapping)) and value not in seen:
            seen.add(value)
            waiting += project.facts.flow.read(value, CONTENTS)
    return False
