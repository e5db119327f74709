"""Finds the links from which the program reads an attribute that only v1 set."""

from __future__ import annotations

import ast
from collections import defaultdict

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.externals import Object
from chainercompat.migration.queries.surroundings import taker
from chainercompat.migration.rules import Call, File, Files

REMOVED = ("wscale", "initialW", "_W_initializer", "use_cudnn", "deterministic")


def is_inspected(call: Call, *attributes: str) -> bool:
    """Whether one of these is read from the link that this call constructs."""
    readers = call.file.project.ask(_readers)
    read = {link for name in attributes for link in readers[name]}
    if call.is_direct:
        return not read.isdisjoint(call.file.values(call.node))
    return any(isinstance(link, Instance) and link.is_a(call.name) for link in read)


def _readers(project: Files) -> dict[str, set[Object]]:
    flow = project.facts.flow
    found: dict[str, set[Object]] = defaultdict(set)
    for file in project:
        for node in file.attributes(*REMOVED):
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
    name = taker(node, file)
    is_function = name.startswith("chainer.functions.") and name.islower()
    return is_function and node.attr in ("use_cudnn", "deterministic")
