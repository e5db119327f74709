"""How a built-in class is used: called by name, tested for, subclassed or passed around."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.analysis.containers import Collection
from chainercompat.migration.analysis.kinds import NONE
from chainercompat.migration.analysis.values import FOREIGN, UNKNOWN, Values
from chainercompat.migration.rules import Call, File, Files, Replace, shim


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
    return Replace(node, shim(name.rpartition(".")[2]))


def is_by_name(call: Call) -> bool:
    """As in `L.Linear(..)`, rather than through a variable or a subclass."""
    return call.is_direct and call.file.is_imported(call.node.func)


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


def is_none(node: ast.expr | None) -> bool:
    """Also true of an argument that is not given."""
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def may_be_none(node: ast.expr, file: File) -> bool:
    is_computed = isinstance(node, (ast.BinOp, ast.UnaryOp))
    return not is_computed and not file.values(node).isdisjoint({NONE, UNKNOWN, FOREIGN})


def is_repeatable(node: ast.expr) -> bool:
    return not any(isinstance(each, (ast.Call, ast.NamedExpr)) for each in ast.walk(node))


def is_in_isinstance(node: ast.expr, file: File) -> bool:
    """Also through a tuple of classes that is defined elsewhere."""
    parent = file.parent(node)
    if isinstance(parent, ast.Tuple):
        tuples = {each for each in file.values(parent) if isinstance(each, Collection)}
        return is_in_isinstance(parent, file) or bool(tuples & file.project.ask(_tested_for))
    is_test = isinstance(parent, ast.Call) and file.name_of(parent.func) in _TYPE_TESTS
    return is_test and node in parent.args[1:]


def is_compared(node: ast.expr, file: File) -> bool:
    """As in `type(link) is L.Linear`, or `in (L.Linear, ..)`."""
    parent = file.parent(node)
    if isinstance(parent, (ast.Tuple, ast.List, ast.Set)):
        return is_compared(parent, file)
    return isinstance(parent, ast.Compare)


_TYPE_TESTS = ("builtins.isinstance", "builtins.issubclass")


def _tested_for(project: Files) -> Values:
    tests = project.calls(*_TYPE_TESTS)
    return frozenset().union(*(c.file.values(node) for c in tests for node in c.node.args[1:]))
