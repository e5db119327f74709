"""The Function classes that only hold settings, and hand them to a lower-case function."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import chainer.functions as F

from chainercompat.v1 import gradients
from chainercompat.v1.functions.base import Arrays, Builtin
from chainercompat.v1.variables import matmul

_REQUIRED = inspect.Parameter.empty
_NOT_PASSED_ON = ("ndim", "use_cudnn")


class _Regular(Builtin):
    _function: ClassVar[Callable[..., Any]]
    _signature: ClassVar[inspect.Signature]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.__dict__.update(self._signature.bind(*args, **kwargs).arguments)

    def _compute(self, *inputs: Any) -> Any:
        names = [name for name in self._signature.parameters if name not in _NOT_PASSED_ON]
        return type(self)._function(*inputs, **{name: getattr(self, name) for name in names})


class _KeepsOutput(_Regular):
    """A subclass's `backward` finds the output in `y`."""

    def _remember(self, inputs: Arrays, outputs: Arrays) -> None:
        (self.y,) = outputs


CLASSES: dict[str, type] = {}


def _define(
    name: str, function: Callable[..., Any], base: type = _Regular, /, **settings: Any
) -> None:
    """`settings` are the constructor's parameters, in order, with their defaults."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(key, kind, default=value) for key, value in settings.items()]
    members = {key: value for key, value in settings.items() if value is not _REQUIRED}
    members.update(
        __module__=__package__, _signature=inspect.Signature(parameters), _function=function
    )
    CLASSES[name] = type(name, (base,), members)


def _average_pooling_nd(x: Any, cover_all: bool, **window: Any) -> Any:
    return F.average_pooling_nd(x, **window)


_WITHOUT_SETTINGS = {
    "AbsoluteError": F.absolute_error,
    "Arccos": F.arccos,
    "Arcsin": F.arcsin,
    "Arctan": F.arctan,
    "BatchDet": F.batch_det,
    "BatchInv": F.batch_inv,
    "BatchL2NormSquared": F.batch_l2_norm_squared,
    "BinaryAccuracy": F.binary_accuracy,
    "Broadcast": F.broadcast,
    "Ceil": gradients.ceil,
    "Cos": F.cos,
    "Cosh": F.cosh,
    "Flatten": F.flatten,
    "FlipLR": F.fliplr,
    "FlipUD": F.flipud,
    "Floor": gradients.floor,
    "Fmod": F.fmod,
    "HardSigmoid": F.hard_sigmoid,
    "Identity": F.identity,
    "Inv": F.inv,
    "LSTM": F.lstm,
    "LinearFunction": F.linear,
    "LinearInterpolate": F.linear_interpolate,
    "Log": F.log,
    "Log10": F.log10,
    "Log1p": F.log1p,
    "Log2": F.log2,
    "Maximum": F.maximum,
    "MeanAbsoluteError": F.mean_absolute_error,
    "MeanSquaredError": F.mean_squared_error,
    "Minimum": F.minimum,
    "SLSTM": F.slstm,
    "SelectItem": F.select_item,
    "Sin": F.sin,
    "Sinh": F.sinh,
    "Sqrt": F.sqrt,
    "Square": F.square,
    "SquaredDifference": F.squared_difference,
    "SquaredError": F.squared_error,
    "Tan": F.tan,
    "Where": F.where,
}
for _name, _function in _WITHOUT_SETTINGS.items():
    _define(_name, _function)

_define("Exp", F.exp, _KeepsOutput)
_define("Expm1", F.expm1, _KeepsOutput)
_define("LogSoftmax", F.log_softmax, _KeepsOutput, use_cudnn=True)
_define("LogSumExp", F.logsumexp, _KeepsOutput, axis=None)
_define("Max", F.max, _KeepsOutput, axis=None, keepdims=False)
_define("Min", F.min, _KeepsOutput, axis=None, keepdims=False)
_define("Sigmoid", F.sigmoid, _KeepsOutput, use_cudnn=True)
_define("Softmax", F.softmax, _KeepsOutput, use_cudnn=True, axis=1)
_define("Tanh", F.tanh, _KeepsOutput, use_cudnn=True)

_define("Accuracy", F.accuracy, ignore_label=None)
_define("ArgMax", F.argmax, axis=None)
_define("ArgMin", F.argmin, axis=None)
_define("BatchMatMul", F.batch_matmul, transa=False, transb=False)
_define("BroadcastTo", F.broadcast_to, shape=_REQUIRED)
_define("CReLU", F.crelu, axis=1)
_define("Cast", F.cast, typ=_REQUIRED)
_define("Clip", gradients.clip, x_min=_REQUIRED, x_max=_REQUIRED)
_define("ClippedReLU", F.clipped_relu, z=_REQUIRED)
_define("Concat", lambda *xs, axis: F.concat(xs, axis), axis=1)
_define("Contrastive", F.contrastive, margin=_REQUIRED, reduce="mean")
_define("Copy", lambda x, out_device: F.copy(x, out_device), out_device=_REQUIRED)
_define("CrossCovariance", F.cross_covariance, reduce="half_squared_sum")
_define("DeCov", F.decov, reduce="half_squared_sum")
_define("Depth2Space", F.depth2space, r=_REQUIRED)
_define("ELU", gradients.elu, alpha=1.0)
_define("EmbedIDFunction", F.embed_id, ignore_label=None)
_define("ExpandDims", F.expand_dims, axis=_REQUIRED)
_define("GetItem", F.get_item, slices=_REQUIRED)
_define("Hinge", F.hinge, norm="L1", reduce="mean")
_define("HuberLoss", F.huber_loss, delta=_REQUIRED, reduce="sum_along_second_axis")
_define("LeakyReLU", gradients.leaky_relu, slope=0.2)
_define(
    "LocalResponseNormalization", F.local_response_normalization, n=5, k=2, alpha=1e-4, beta=0.75
)
_define("MatMul", matmul, transa=False, transb=False)
_define("NormalizeL2", gradients.normalize, eps=1e-5, axis=1)
_define("Permutate", F.permutate, axis=0, inv=False)
_define("ROIPooling2D", F.roi_pooling_2d, outh=_REQUIRED, outw=_REQUIRED, spatial_scale=_REQUIRED)
_define("ReLU", F.relu, use_cudnn=True)
_define("Reshape", F.reshape, shape=_REQUIRED)
_define("ResizeImages", F.resize_images, output_shape=_REQUIRED)
_define("Rollaxis", F.rollaxis, axis=_REQUIRED, start=_REQUIRED)
_define(
    "SigmoidCrossEntropy", F.sigmoid_cross_entropy, use_cudnn=True, normalize=True, reduce="mean"
)
_define(
    "SoftmaxCrossEntropy",
    F.softmax_cross_entropy,
    use_cudnn=True,
    normalize=True,
    cache_score=True,
    class_weight=None,
    ignore_label=-1,
    reduce="mean",
)
_define("Softplus", F.softplus, beta=1.0)
_define("Space2Depth", F.space2depth, r=_REQUIRED)
_define(
    "SplitAxis",
    functools.partial(F.split_axis, force_tuple=False),
    indices_or_sections=_REQUIRED,
    axis=_REQUIRED,
)
_define("Squeeze", F.squeeze, axis=None)
_define("Sum", F.sum, axis=None, keepdims=False)
_define("Swapaxes", F.swapaxes, axis1=_REQUIRED, axis2=_REQUIRED)
_define("Tile", F.tile, reps=_REQUIRED)
_define("Transpose", F.transpose, axes=None)
_define("Triplet", F.triplet, margin=_REQUIRED, reduce="mean")

_WINDOW = {"ndim": _REQUIRED, "ksize": _REQUIRED, "stride": None, "pad": 0}
_define("AveragePoolingND", _average_pooling_nd, **_WINDOW, cover_all=False, use_cudnn=True)
_define("MaxPoolingND", F.max_pooling_nd, **_WINDOW, cover_all=True, use_cudnn=True)
_define("UnpoolingND", F.unpooling_nd, **_WINDOW, outsize=None, cover_all=True)
