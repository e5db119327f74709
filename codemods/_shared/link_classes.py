"""The built-in links that changed, and how one of Chainer's classes gives way to its shim."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.values import FOREIGN, UNKNOWN
from chainercompat.migration.queries.surroundings import is_in_isinstance
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import Call, File, Fix, Replace, Results, shim


def links(names: str) -> list[str]:
    return [f"chainer.links.{name}" for name in names.split()]


WEIGHTED = links("Linear Convolution2D Deconvolution2D DilatedConvolution2D")
SCALED = WEIGHTED + links("MLPConvolution2D Maxout")
BIDIRECTIONAL = links("NStepBiLSTM NStepBiGRU NStepBiRNNTanh NStepBiRNNReLU")
# These had arguments that are gone, and attributes that held them.
TRIMMED = (
    SCALED
    + BIDIRECTIONAL
    + links("ConvolutionND DeconvolutionND NStepLSTM NStepGRU NStepRNNTanh NStepRNNReLU")
)


def to_shim(node: ast.expr, name: str) -> Replace:
    return Replace(node, shim(short_name(name)))


def is_written_for_later(call: Call) -> bool:
    """Whether it has a keyword that v1 did not know, so someone has ported it."""
    known = call.signature
    if known is None or known.takes_any_keyword:
        return False
    return not known.keywords.issuperset(call.arguments.keys() - {"self"})


def removed_parameters(name: str) -> frozenset[str]:
    before, after = api.release(1).signature(name), api.release(7).signature(name)
    assert before and after
    return before.keywords - after.keywords - {"conv_init", "bias_init"}


def may_be_none(node: ast.expr, file: File) -> bool:
    is_computed = isinstance(node, (ast.BinOp, ast.UnaryOp))
    return not is_computed and not file.values(node).isdisjoint({NONE, UNKNOWN, FOREIGN})


def swap(node: ast.expr, file: File, message: str) -> Results:
    """For a class whose every instance becomes the shim's, which is a subclass of it."""
    name = file.name_of(node) or ""
    call = file.call_at(node)
    is_ported = call and is_written_for_later(call)
    if not is_ported and not is_in_isinstance(node, file):
        yield Fix(node, message, to_shim(node, name))
