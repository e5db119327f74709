"""The built-in links that changed, and how one of Chainer's classes gives way to its shim."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sized

from chainercompat.migration import api
from chainercompat.migration.queries.arguments import is_written_for_later
from chainercompat.migration.queries.surroundings import is_only_tested_for, names_used_as_values
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Files, Fix, Replace, Results


def links(names: str) -> list[str]:
    return [f"chainer.links.{name}" for name in names.split()]


WEIGHTED = links("Linear Convolution2D Deconvolution2D DilatedConvolution2D")
SCALED = WEIGHTED + links("MLPConvolution2D Maxout")
BIDIRECTIONAL = links("NStepBiLSTM NStepBiGRU NStepBiRNNTanh NStepBiRNNReLU")
SAMPLING = links("NegativeSampling BlackOut")
# These had arguments that are gone, and attributes that held them.
TRIMMED = (
    SCALED
    + BIDIRECTIONAL
    + links("ConvolutionND DeconvolutionND NStepLSTM NStepGRU NStepRNNTanh NStepRNNReLU")
)


# Their shim stands in wherever they are made.
_ALWAYS_SWAPPED = [
    *links("BatchNormalization LayerNormalization StatefulZoneoutLSTM InceptionBN"),
    *BIDIRECTIONAL,
    *SAMPLING,
]
# Each rule that may swap a link's class adds the question of where it does.
SWAP_QUESTIONS: list[Callable[[Files], Sized]] = []


def has_shim_links(project: Files) -> bool:
    """Whether some built-in link is, or is about to be, of a shim's class."""
    shims = (file.references("chainercompat.v*") for file in project)
    names = {
        api.stock_name(file.name_of(it) or "") for file, each in zip(project, shims) for it in each
    }
    names.update(filter(None, project.ask(names_used_as_values)))
    return (
        any("chainer.Link" in api.lineage(name) for name in names)
        or bool(project.calls(*_ALWAYS_SWAPPED))
        or any(map(project.ask, SWAP_QUESTIONS))
    )


def to_shim(node: ast.expr, name: str, file: File) -> Replace:
    return Replace(node, file.shim(short_name(name)))


def swap(node: ast.expr, file: File, message: str) -> Results:
    """For a class whose every instance becomes the shim's, which is a subclass of it."""
    name = file.name_of(node) or ""
    call = file.call_at(node)
    is_ported = call and is_written_for_later(call)
    if not is_ported and not is_only_tested_for(node, file):
        yield Fix(node, message, to_shim(node, name, file))
