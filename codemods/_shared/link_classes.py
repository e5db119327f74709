"""The built-in links that changed, and how one of Chainer's classes gives way to its shim."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.arguments import is_written_for_later
from chainercompat.migration.queries.surroundings import is_in_isinstance
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Replace, Results, shim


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


def swap(node: ast.expr, file: File, message: str) -> Results:
    """For a class whose every instance becomes the shim's, which is a subclass of it."""
    name = file.name_of(node) or ""
    call = file.call_at(node)
    is_ported = call and is_written_for_later(call)
    if not is_ported and not is_in_isinstance(node, file):
        yield Fix(node, message, to_shim(node, name))
