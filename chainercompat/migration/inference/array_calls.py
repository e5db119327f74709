"""The one table of what NumPy's and Chainer's calls give: how the dtype and the rank come about.

The models read it to tell integer arrays from float ones, and `queries/arrays.py` for the rest.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class DtypeRule(Enum):
    FIRST = auto()  # That of the first operand.
    PROMOTED = auto()  # That of the sum of all operands.
    FLOATED = auto()  # That of the first operand if it is a float, else float64.
    FLOAT32 = auto()
    FLOAT64 = auto()
    INTEGER = auto()
    UNKNOWN = auto()


class RankRule(Enum):
    FIRST = auto()  # That of the first operand.
    BROADCAST = auto()  # The highest of all operands.
    REDUCED = auto()  # None without `axis`, else one less than the first operand's.
    LOSS = auto()  # None, unless `reduce` says otherwise.
    VECTOR = auto()
    MATRIX = auto()
    SOME = auto()  # At least one axis.
    SHAPE = auto()  # The length of the shape in `shape_slot`.
    SPREAD_SHAPE = auto()  # The same, where each size may also be an argument of its own.
    UNKNOWN = auto()


class ArrayCall(NamedTuple):
    """The slots count a method's receiver as the first argument. A given dtype beats the rule."""

    dtype: DtypeRule
    rank: RankRule
    shape_slot: int | None = None
    dtype_slot: int | None = None


# By usual name. CuPy's functions go by NumPy's names.
ARRAY_CALLS: dict[str, ArrayCall] = {}
METHOD_OWNER = "numpy.ndarray"
OPERAND_KEYWORDS = ("start", "stop", "step", "a_min", "a_max", "min", "max", "b")
_F = "chainer.functions"
D, R = DtypeRule, RankRule


def _add(owner: str, names: str, dtype: DtypeRule, rank: RankRule, **slots: int) -> None:
    ARRAY_CALLS.update({f"{owner}.{it}": ArrayCall(dtype, rank, **slots) for it in names.split()})


_add("numpy", "zeros ones empty ndarray", D.FLOAT64, R.SHAPE, shape_slot=0, dtype_slot=1)
_add("numpy", "full", D.UNKNOWN, R.SHAPE, shape_slot=0, dtype_slot=2)
_add("numpy", "eye identity", D.FLOAT64, R.MATRIX)
_add("numpy", "linspace logspace", D.FLOAT64, R.VECTOR)
_add("numpy", "arange", D.PROMOTED, R.VECTOR, dtype_slot=3)
_add("numpy", "array asarray asanyarray ascontiguousarray", D.FIRST, R.FIRST, dtype_slot=1)
_add("numpy", "zeros_like ones_like empty_like", D.FIRST, R.FIRST, dtype_slot=1)
_add("numpy", "fromfile frombuffer", D.FLOAT64, R.VECTOR, dtype_slot=1)
_add("numpy", "float16 float32", D.FLOAT32, R.FIRST)
_add("numpy", "float64", D.FLOAT64, R.FIRST)
_add("numpy", "int8 int16 int32 int64 uint8 uint16 uint32 uint64", D.INTEGER, R.FIRST)
_add("numpy", "sqrt exp log log2 log10 log1p sin cos tan tanh floor ceil", D.FLOATED, R.FIRST)
_add("numpy", "deg2rad radians", D.FLOATED, R.FIRST)
_add("numpy", "abs absolute sign square copy transpose rollaxis swapaxes pad", D.FIRST, R.FIRST)
_add("numpy", "maximum minimum power clip", D.PROMOTED, R.BROADCAST)
_add("numpy", "dot", D.PROMOTED, R.UNKNOWN)
_add("numpy", "squeeze take", D.FIRST, R.UNKNOWN)
_add("numpy", "cumsum", D.FIRST, R.SOME)
_add("numpy", "concatenate stack vstack hstack dstack expand_dims tile repeat", D.FIRST, R.SOME)
_add("numpy", "reshape", D.FIRST, R.SHAPE, shape_slot=1)
_add("numpy", "ravel", D.FIRST, R.VECTOR)
_add("numpy", "sum prod product max min", D.FIRST, R.REDUCED)
_add("numpy", "mean std var average", D.FLOATED, R.REDUCED)
_add("numpy", "argmax argmin count_nonzero", D.INTEGER, R.REDUCED)
_add("numpy", "argsort argwhere", D.INTEGER, R.SOME)
_add("numpy", "flatnonzero bincount", D.INTEGER, R.VECTOR)
_add("numpy.linalg", "norm", D.FLOATED, R.UNKNOWN)
_add("numpy.random", "rand randn", D.FLOAT64, R.SPREAD_SHAPE, shape_slot=0)
_add("numpy.random", "random random_sample standard_normal", D.FLOAT64, R.SHAPE, shape_slot=0)
_add("numpy.random", "uniform normal", D.FLOAT64, R.SHAPE, shape_slot=2)
_add("numpy.random", "randint binomial", D.INTEGER, R.SHAPE, shape_slot=2)
_add("numpy.random", "choice", D.UNKNOWN, R.SHAPE, shape_slot=1)
_add("numpy.random", "permutation", D.FIRST, R.SOME)

_add(METHOD_OWNER, "astype", D.UNKNOWN, R.FIRST, dtype_slot=1)
_add(METHOD_OWNER, "get", D.FIRST, R.FIRST)
_add(METHOD_OWNER, "reshape", D.FIRST, R.SPREAD_SHAPE, shape_slot=1)
_add(METHOD_OWNER, "flatten", D.FIRST, R.VECTOR)
_ALSO_METHODS = """
    argmax argmin argsort clip copy cumsum dot max mean min prod ravel repeat squeeze std sum
    swapaxes take transpose var
"""
for _name in _ALSO_METHODS.split():
    ARRAY_CALLS[f"{METHOD_OWNER}.{_name}"] = ARRAY_CALLS[f"numpy.{_name}"]

_add("chainer.cuda", "to_cpu to_gpu", D.FIRST, R.FIRST)
_add("numpy", "asnumpy", D.FIRST, R.FIRST)
_add("chainercompat.v1", "argsort", D.INTEGER, R.SOME)
_add("chainercompat.old_numpy", "argsort", D.INTEGER, R.SOME)
_add("chainer", "Variable as_variable", D.FIRST, R.FIRST)

# Chainer's other functions, and its links, give floats of unknown rank.
CHAINER_DEFAULT = ArrayCall(D.FLOAT32, R.UNKNOWN)
_add(_F, "relu leaky_relu elu tanh sigmoid softmax log_softmax softplus", D.FLOAT32, R.FIRST)
_add(_F, "dropout exp log sqrt square clip normalize absolute maximum minimum", D.FLOAT32, R.FIRST)
_add(_F, "transpose copy swapaxes rollaxis fliplr flipud", D.FIRST, R.FIRST)
_add(_F, "linear matmul", D.FLOAT32, R.MATRIX)
_add(_F, "batch_l2_norm_squared huber_loss", D.FLOAT32, R.VECTOR)
_add(_F, "select_item flatten", D.FIRST, R.VECTOR)
_add(_F, "batch_matmul", D.FLOAT32, R.SOME)
_add(_F, "sum mean average max min logsumexp", D.FLOAT32, R.REDUCED)
_add(_F, "argmax argmin", D.INTEGER, R.REDUCED)
_add(_F, "reshape broadcast_to", D.FIRST, R.SHAPE, shape_slot=1)
_add(_F, "cast", D.UNKNOWN, R.FIRST, dtype_slot=1)
_add(_F, "concat stack hstack vstack dstack expand_dims tile pad pad_sequence", D.FIRST, R.SOME)
_add(_F, "depth2space space2depth permutate get_item squeeze identity", D.FIRST, R.UNKNOWN)
_add(_F, "separate split_axis transpose_sequence", D.FIRST, R.UNKNOWN)
_add(_F, "broadcast classification_summary forget where", D.UNKNOWN, R.UNKNOWN)
_add(_F, "softmax_cross_entropy sigmoid_cross_entropy accuracy binary_accuracy", D.FLOAT32, R.LOSS)
_add(_F, "mean_squared_error mean_absolute_error hinge contrastive triplet", D.FLOAT32, R.LOSS)
_add(_F, "gaussian_nll bernoulli_nll gaussian_kl_divergence cross_covariance", D.FLOAT32, R.LOSS)
_add(_F, "connectionist_temporal_classification crf1d negative_sampling", D.FLOAT32, R.LOSS)
for _link in ("Classifier", "CRF1d", "NegativeSampling", "BinaryHierarchicalSoftmax", "BlackOut"):
    _add(f"chainer.links.{_link}", "__call__", D.FLOAT32, R.LOSS)
