"""Read pickles of v1 or of Python 2 with `chainercompat.load_pickle`.

Later Chainer cannot unpickle a v1 link, optimizer or Variable, and Python 3 cannot unpickle Python
2's arrays and text. In Python 3 code a load is left alone if the project pickles only plain data
and uses the result as plain data.
"""

from __future__ import annotations

import ast
from collections import Counter, OrderedDict

from chainercompat.migration.analysis.containers import CONTENTS, Collection, Mapping
from chainercompat.migration.analysis.externals import Object
from chainercompat.migration.analysis.kinds import VARIABLES
from chainercompat.migration.analysis.models.pickles import (
    OTHER_PICKLERS,
    PICKLE_MODULES,
    Unpickled,
)
from chainercompat.migration.analysis.values import UNKNOWN, Value
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Files,
    Fix,
    Manual,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="""
        import pickle
        model = pickle.load(file)
        pickle.dump(model(x), out)
    """,
    after="""
        import pickle
        model = chainercompat.load_pickle(file)
        pickle.dump(model(x), out)
    """,
    applies=Applies.ALWAYS,
)


def _members(modules: tuple[str, ...], *names: str) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for module in modules for name in names)


_LOADS = _members(PICKLE_MODULES, "load", "loads")
_DUMPS = _members((*PICKLE_MODULES, *OTHER_PICKLERS), "dump", "dumps")
_OTHER_LOADS = (*_members(OTHER_PICKLERS, "load", "loads"), *_members(PICKLE_MODULES, "Unpickler"))
_OURS = Ref("chainercompat.load_pickle")

_DATA_ATTRIBUTES = {
    *(name for kind in (Counter, OrderedDict, list, set, str) for name in dir(kind)),
    *("iteritems", "iterkeys", "itervalues", "has_key", "decode"),
    *("T", "astype", "dtype", "max", "mean", "min", "ndim", "reshape", "shape", "size", "std"),
    *("sum", "tolist", "transpose"),
}
_TAKE_A_MODEL = ("chainer.Optimizer.*", "chainer.serializers.*", "chainer.training.*")


@rule.calls(*_LOADS, uncertain=True)
def check(call: Call, file: File) -> Results:
    # After `try: import cPickle as pickle`, one call has two targets.
    targets = file.facts.targets(call.node)
    if not targets.issubset(_LOADS) or call.name != min(map(str, targets)):
        return
    if any(file.name_of(getattr(given, "func", given)) in _DUMPS for given in call.node.args):
        return  # A copy, made on the spot.
    if file.is_v1 and _may_hold_chainer(call, file):
        message = "later Chainer cannot unpickle what v1 pickled"
        if file.plain:
            advice = "turn such a file into npz with `chainercompat convert`, and use `load_npz`"
            yield Manual(call.node, f"{message}: {advice}")
            return
    elif file.is_python2 and "encoding" not in call:
        message = "Python 3 cannot unpickle the arrays and text of Python 2"
        if file.plain:
            risk = "Python 2's arrays need `latin1`, which garbles its non-ASCII text"
            yield Manual(call.node, risk, call.set("encoding", Quoted("latin1")))
            return
    else:
        return
    yield Fix(call.node, message, Replace(call.node.func, _OURS))


@rule.references(*_LOADS)
def check_value(node: ast.expr, file: File) -> Results:
    at_risk = file.is_python2 or (file.is_v1 and file.project.ask(_pickles_chainer))
    if (
        at_risk
        and isinstance(file.parent(node), (ast.Call, ast.keyword))
        and not file.is_called(node)
    ):
        yield Fix(node, "this may read a pickle of v1 or Python 2", Replace(node, _OURS))


@rule.calls(*_OTHER_LOADS)
def check_other_loader(call: Call, file: File) -> Results:
    if file.is_v1 and _may_hold_chainer(call, file):
        message = "this fails on a link that v1 pickled: read it with `chainercompat.load_pickle`"
        yield Manual(call.node, message)


def _may_hold_chainer(call: Call, file: File) -> bool:
    return call.node in file.project.ask(_used_as_objects) or file.project.ask(_pickles_chainer)


def _used_as_objects(project: Files) -> set[ast.AST | None]:
    """The loads whose result is called, asked for an attribute that data lacks, or trained."""
    found = set()
    for file in project:
        uses = [node.func for node in file.nodes(ast.Call)]
        uses += (n.value for n in file.nodes(ast.Attribute) if n.attr not in _DATA_ATTRIBUTES)
        for call in file.calls(*_TAKE_A_MODEL, "chainer.links.Classifier"):
            uses += call.arguments.values()
        for node in uses:
            found |= {value.origin for value in file.values(node) if isinstance(value, Unpickled)}
    return found


def _pickles_chainer(project: Files) -> bool:
    dumped = [call for call in project.calls(*_DUMPS) if call.node.args]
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
