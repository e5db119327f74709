"""What a lookup at run time needs of v1 beside its shims: lost arguments and lost names."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import chainer

import chainercompat
from chainercompat import v1
from chainercompat.shims.look_alikes import Release

# The functions without a shim that took `use_cudnn`, with their parameters in v1's order.
PARAMETERS = {
    "average_pooling_2d": "x ksize stride pad use_cudnn",
    "average_pooling_nd": "x ksize stride pad use_cudnn",
    "batch_normalization": "x gamma beta eps running_mean running_var decay use_cudnn",
    "convolution_2d": "x W b stride pad use_cudnn cover_all deterministic",
    "convolution_nd": "x W b stride pad use_cudnn cover_all",
    "deconvolution_2d": "x W b stride pad outsize use_cudnn deterministic",
    "deconvolution_nd": "x W b stride pad outsize use_cudnn",
    "dilated_convolution_2d": "x W b stride pad dilate use_cudnn cover_all",
    "log_softmax": "x use_cudnn",
    "max_pooling_2d": "x ksize stride pad cover_all use_cudnn",
    "max_pooling_nd": "x ksize stride pad cover_all use_cudnn",
    "relu": "x use_cudnn",
    "sigmoid": "x use_cudnn",
    "sigmoid_cross_entropy": "x t use_cudnn normalize reduce",
    "softmax": "x use_cudnn axis",
    "softmax_cross_entropy": "x t use_cudnn normalize cache_score class_weight ignore_label reduce",
    "spatial_transformer_grid": "theta output_shape use_cudnn",
    "spatial_transformer_sampler": "x grid use_cudnn",
    "tanh": "x use_cudnn",
}
_LOADERS = ("load_npz", "load_hdf5")
_LOST_FROM_CHAINER = ("AUTO", "Flag", "FunctionSet", "OFF", "ON")
LINKS_IN_FUNCTIONS = (
    *("BatchNormalization", "Bilinear", "BinaryHierarchicalSoftmax", "Convolution2D", "EmbedID"),
    *("DilatedConvolution2D", "Inception", "InceptionBN", "Linear", "NegativeSampling", "PReLU"),
    "Parameter",
)


class _TakingUseCudnn:
    """A stock function with v1's parameters. It equals the function, so tables still find it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._names = PARAMETERS[function.__name__].split()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) > len(self._names):
            raise TypeError(f"{self._function.__name__} takes {len(self._names)} arguments at most")
        named = dict(**dict(zip(self._names, args)), **kwargs)
        named.pop("use_cudnn", None)
        named.pop("deterministic", None)
        return self._function(**named)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._function

    def __hash__(self) -> int:
        return hash(self._function)

    def __reduce__(self) -> tuple[Any, ...]:
        return _adapt, (self._function,)


def _split_axis(x: Any, indices_or_sections: Any, axis: int, force_tuple: bool = False) -> Any:
    return chainer.functions.split_axis(x, indices_or_sections, axis, force_tuple)


@functools.cache
def _adapt(definition: Any) -> Any:
    name = definition.__name__
    if name in _LOADERS:
        return getattr(chainercompat, name)
    if definition is len:
        return v1.len_of
    if definition is chainer.functions.split_axis:
        return _split_axis
    is_trimmed = name in PARAMETERS and definition is getattr(chainer.functions, name)
    return _TakingUseCudnn(definition) if is_trimmed else definition


@functools.cache
def _removed(module: str) -> dict[str, Any]:
    if module == "chainer":
        return {name: getattr(v1, name) for name in _LOST_FROM_CHAINER}
    if module != "chainer.functions":
        return {}
    return {name: look_alike(getattr(chainer.links, name)) for name in LINKS_IN_FUNCTIONS}


_V1 = Release(functools.partial(getattr, v1), _adapt, _removed)
look_alike, stock, eval, exec = _V1.look_alike, _V1.stock, _V1.eval, _V1.exec
