"""What a project's links hold, and what it reads and rebinds of that."""

from __future__ import annotations

import ast
from collections import defaultdict

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.inference.models.links import CHAIN, CHAIN_LIST, LINK, is_built_in
from chainercompat.migration.inference.values import UNKNOWN, Value
from chainercompat.migration.queries.definitions import bound_from, ingredients, origins
from chainercompat.migration.queries.links import family
from chainercompat.migration.queries.objects import rebound_owners
from chainercompat.migration.queries.surroundings import consumer
from chainercompat.migration.queries.syntax import literal, method_name, short_name
from chainercompat.migration.rules.files import Call, File, Files

_WITH_STATISTICS = (
    "BatchNormalization",
    "BatchRenormalization",
    "Bottleneck",
    "BuildingBlock",
    "InceptionBN",
    "ResNet",
    "Caffe",
)
_MAKING_PARAMETERS = (
    "chainer.Link.add_param",
    "chainer.initializers.*",
    "chainer.links.*",
    "chainercompat.v*",
)
REMOVED_ATTRIBUTES = ("wscale", "initialW", "_W_initializer", "use_cudnn", "deterministic")


def may_have_persistents(link: ast.expr, file: File) -> bool:
    is_unknown = UNKNOWN in family(file.values(link), file.project)
    return is_unknown or file.project.ask(_has_persistents)


def may_mix_float_types(project: Files) -> bool:
    """Whether a parameter is made with, or given, a type that is not known to be float32."""
    if project.has_attribute("float16"):
        return True
    types = [
        (call["dtype"], call.file) for call in project.calls(*_MAKING_PARAMETERS) if "dtype" in call
    ]
    for call in project.calls("chainer.Link"):
        pairs = (getattr(keyword.value, "elts", ()) for keyword in call.node.keywords)
        types += [(pair[1], call.file) for pair in pairs if pair and isinstance(pair[0], ast.Tuple)]
    for file, node in project.attributes("data", "array"):
        given = bound_from(node, file)
        for cast in file.within(given, ast.Call) if given else ():
            types += [(it, file) for it in cast.args[:1] if method_name(cast) == "astype"]
    return not all(_is_float32(*origin) for each in types for origin in origins(*each))


def rebinds_arrays(project: Files) -> bool:
    return not rebound_owners(project, "data", "array").isdisjoint({PARAMETER, UNKNOWN})


def _has_persistents(project: Files) -> bool:
    built = project.calls("chainer.links.*", "chainercompat.v*")
    has_statistics = any(word in call.name for call in built for word in _WITH_STATISTICS)
    return has_statistics or project.has_attribute("add_persistent", "register_persistent")


def _is_float32(dtype: ast.AST, file: File) -> bool:
    member = dtype.attr if isinstance(dtype, ast.Attribute) else short_name(file.name_of(dtype))
    return member == "float32" or literal(dtype) in ("f", "float32")


def is_attribute_read(call: Call, *attributes: str) -> bool:
    """Whether one of these is read from the link that this call constructs."""
    readers = call.file.project.ask(_readers)
    read = {link for name in attributes for link in readers[name]}
    if call.is_direct:
        return not read.isdisjoint(call.file.values(call.node))
    return any(isinstance(link, Instance) and link.is_a(call.name) for link in read)


def reads_inner_link(node: ast.Attribute, file: File) -> bool:
    """Whether it is read from a link that a built-in one makes, as an LSTM does its `upward`."""
    if not isinstance(node.ctx, ast.Load) or _is_dropped(node, file):
        return False
    writes = (each for each in file.attributes(node.attr) if isinstance(each.ctx, ast.Store))
    return _is_of_inner_link(node, file) and not any(_is_of_inner_link(it, file) for it in writes)


def _is_of_inner_link(node: ast.Attribute, file: File) -> bool:
    unseen = file.values(node.value) - file.project.ask(_constructed_links)
    if not any(each is UNKNOWN or _is_built_in(each, LINK) for each in unseen):
        return False
    sources = (home.values(part) for part, home in ingredients(node.value, file))
    return any(_is_built_in(each, CHAIN, CHAIN_LIST) for values in sources for each in values)


def _is_built_in(value: object, *bases: str) -> bool:
    return type(value) is Object and is_built_in(value) and value.is_a(*bases)


def _constructed_links(project: Files) -> set[Value]:
    calls = project.calls("chainer.links.*", "chainercompat.v*")
    return {link for call in calls for link in call.file.values(call.node)} - {UNKNOWN}


def _readers(project: Files) -> dict[str, set[Object]]:
    flow = project.facts.flow
    found: dict[str, set[Object]] = defaultdict(set)
    for file in project:
        for node in file.attributes(*REMOVED_ATTRIBUTES):
            if isinstance(node.ctx, ast.Load) and not _is_dropped(node, file):
                links = (each for each in file.values(node.value) if isinstance(each, Object))
                found[node.attr].update(
                    link
                    for link in links
                    if not link.field(flow, node.attr) and not link.member(flow, node.attr)
                )
    return found


def _is_dropped(node: ast.Attribute, file: File) -> bool:
    """As `self.use_cudnn` is from `F.convolution_2d(.., self.use_cudnn)`."""
    name = consumer(node, file)
    is_function = name.startswith("chainer.functions.") and name.islower()
    return is_function and node.attr in ("use_cudnn", "deterministic")
