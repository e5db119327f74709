"""Give a link the order that its members had in v1, where that was not the order of assignment.

On Python 2, `Chain(**links)` registered in the order of a dict, built-in links included. A lazy
weight was registered after the bias. Only links whose order reaches the results are marked.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.queries.links import is_lazy
from chainercompat.migration.queries.member_order import keyword_order, ordered_links
from chainercompat.migration.queries.members import opens_init_scope
from chainercompat.migration.queries.objects import made_by, may_share
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import method_name, short_name
from chainercompat.migration.rules import (
    Call,
    Edit,
    File,
    Fix,
    Insert,
    Manual,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        up = L.Deconvolution2D(None, 3, 4)
        first = next(up.params())
    """,
    after="""
        up = v1.reorder(L.Deconvolution2D(None, 3, 4), 'b', 'W')
        first = next(up.params())
    """,
)

_LSTM = "upward lateral"
_GRU = "W_r U_r W_z U_z W U"
# The keywords with which each built-in link called `Chain.__init__`.
_BUILT_IN = {
    "LSTM": _LSTM,
    "StatelessLSTM": _LSTM,
    "StatefulZoneoutLSTM": _LSTM,
    "StatefulPeepholeLSTM": f"{_LSTM} peep_i peep_f peep_o",
    "GRU": _GRU,
    "StatefulGRU": _GRU,
    "Highway": "plain transform",
    "Inception": "conv1 proj3 conv3 proj5 conv5 projp",
    "InceptionBN": "proj3 conv3 proj33 conv33a conv33b proj3n conv3n proj33n conv33an conv33bn",
}
_PRETRAINED = ("VGG16Layers", "GoogLeNet", "ResNet50Layers", "ResNet101Layers", "ResNet152Layers")
# Where each lazy link keeps its weight. On Chainer 7, `v1.params` can tell the first group.
_LAZY_ON_2 = {"Linear": "", "Convolution2D": "", "LSTM": "upward/", "Maxout": "linear/"}
_LAZY = {"Deconvolution2D": "", "DilatedConvolution2D": "", "SimplifiedDropconnect": ""}
_UNTOLD = "on Python 2 these links were registered in a dict's order, which matters to the program"


@rule.calls("chainer.Chain", "chainer.Link", "chainer.FunctionSet")
def check_keywords(call: Call, file: File) -> Results:
    if not (file.is_python2 and call.node.keywords and _is_seen(call, file)):
        return
    if call.is_opaque:
        yield Manual(call.node, f"{_UNTOLD}; state it with `chainercompat.v1.reorder`")
        return
    names = [each.arg for each in call.node.keywords if each.arg]
    is_bound = _is_init(call) and not call.takes_self
    order = keyword_order(names, bound=is_bound, forwards=int(call.name.endswith("FunctionSet")))
    yield from _reorder(call, file, order if order != names else [])


@rule.calls(*(f"chainer.links.{name}" for name in (*_BUILT_IN, *_LAZY_ON_2, *_LAZY, *_PRETRAINED)))
def check_built_in(call: Call, file: File) -> Results:
    kind = short_name(call.name)
    paths = []
    if file.is_python2 and kind in _BUILT_IN:
        names = _BUILT_IN[kind].split()
        order = keyword_order(names, bound=True)
        paths += order if order != names else []
    lazy = _LAZY | (_LAZY_ON_2 if file.target < 7 else {})
    if kind in lazy and is_lazy(call):
        paths += [f"{lazy[kind]}b", f"{lazy[kind]}W"]
    if file.is_python2 and kind in _PRETRAINED and _is_seen(call, file):
        yield Manual(call.node, f"{_UNTOLD}; walk this model's layers by name")
    elif paths and _is_seen(call, file):
        yield from _reorder(call, file, paths)


def _is_seen(call: Call, file: File) -> bool:
    return may_share(made_by(call) - UNKNOWN.alone, file.project.ask(ordered_links))


def _is_init(call: Call) -> bool:
    return method_name(call.node) == "__init__"


def _reorder(call: Call, file: File, paths: Sequence[str]) -> Results:
    if not paths or _is_reorder(file.parent(call.node), file):
        return
    names = [Quoted(path) for path in paths]
    edit: Edit = Replace(call.node, call_of(shim("reorder"), call.node, *names))
    if owner := _owner(call, file):
        last, following = _end_of_registration(file.statement(call.node), file)
        if following and _is_reorder(getattr(following, "value", following), file):
            return
        edit = Insert(last, call_of(shim("reorder"), owner, *names))
    yield Fix(call.node, "v1 registered this link's members in another order", edit)


def _owner(call: Call, file: File) -> str | None:
    """The link's name, if the order is better given by a statement that follows."""
    parent = file.parent(call.node)
    if _is_init(call):
        return receiver_at(call.node, file)
    is_container = not call.name.startswith("chainer.links")
    return ast.unparse(parent.targets[0]) if is_container and type(parent) is ast.Assign else None


def _end_of_registration(first: ast.stmt, file: File) -> tuple[ast.stmt, ast.stmt | None]:
    """The last of the statements that go into one `init_scope`, and the one after it."""
    block = file.module.block_of(first)
    last = first
    for statement in block[block.index(first) + 1 :]:
        adds = method_name(getattr(statement, "value", None)) in ("add_link", "add_param")
        if not adds and not opens_init_scope(statement):
            return last, statement
        last = statement
    return last, None


def _is_reorder(node: ast.AST, file: File) -> bool:
    return is_call_of(node, file, "chainercompat.v1.reorder")
