"""Linear and convolution links that take v1's constructor arguments."""

from __future__ import annotations

import copy
import math
from typing import Any

import chainer.functions as F
import chainer.links as L
import numpy

from chainercompat.v1.initializers import get_initializer


def _weights(link: Any, wscale: float, initialW: Any) -> Any:
    """The initializer of W. Subclasses written for v1 expect to find its parts on the link."""
    link.wscale = wscale
    link.initialW = initialW
    link._W_initializer = get_initializer(initialW, math.sqrt(wscale))
    return link._W_initializer


def _without_dtype(initializer: Any) -> Any:
    if not callable(initializer) or getattr(initializer, "dtype", None) is None:
        return initializer
    initializer = copy.copy(initializer)
    initializer.dtype = None
    return initializer


class Linear(L.Linear):
    def __init__(
        self,
        in_size: int | None,
        out_size: int,
        wscale: float = 1,
        bias: Any = 0,
        nobias: bool = False,
        initialW: Any = None,
        initial_bias: Any = None,
    ) -> None:
        W = _weights(self, wscale, initialW)
        b = bias if initial_bias is None else initial_bias
        super().__init__(in_size, out_size, nobias, W, b)


class Convolution2D(L.Convolution2D):
    def __init__(
        self,
        in_channels: int | None,
        out_channels: int,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        wscale: float = 1,
        bias: Any = 0,
        nobias: bool = False,
        use_cudnn: bool = True,
        initialW: Any = None,
        initial_bias: Any = None,
        deterministic: bool = False,
    ) -> None:
        W = _weights(self, wscale, initialW)
        b = bias if initial_bias is None else initial_bias
        super().__init__(in_channels, out_channels, ksize, stride, pad, nobias, W, b)
        self.use_cudnn = use_cudnn
        self.deterministic = deterministic


class Deconvolution2D(L.Deconvolution2D):
    def __init__(
        self,
        in_channels: int | None,
        out_channels: int,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        wscale: float = 1,
        bias: Any = 0,
        nobias: bool = False,
        outsize: Any = None,
        use_cudnn: bool = True,
        initialW: Any = None,
        initial_bias: Any = None,
        deterministic: bool = False,
    ) -> None:
        W = _weights(self, wscale, _without_dtype(initialW))
        b = _without_dtype(bias if initial_bias is None else initial_bias)
        super().__init__(in_channels, out_channels, ksize, stride, pad, nobias, outsize, W, b)
        self.use_cudnn = use_cudnn
        self.deterministic = deterministic


class DilatedConvolution2D(L.DilatedConvolution2D):
    def __init__(
        self,
        in_channels: int | None,
        out_channels: int,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        dilate: Any = 1,
        wscale: float = 1,
        bias: Any = 0,
        nobias: bool = False,
        use_cudnn: bool = True,
        initialW: Any = None,
        initial_bias: Any = None,
    ) -> None:
        W = _weights(self, wscale, _without_dtype(initialW))
        b = _without_dtype(bias if initial_bias is None else initial_bias)
        super().__init__(in_channels, out_channels, ksize, stride, pad, dilate, nobias, W, b)
        self.use_cudnn = use_cudnn


class ConvolutionND(L.ConvolutionND):
    """Has a bias only if `initial_bias` is given."""

    def __init__(
        self,
        ndim: int,
        in_channels: int,
        out_channels: int,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        initialW: Any = None,
        initial_bias: Any = None,
        use_cudnn: bool = True,
        cover_all: bool = False,
    ) -> None:
        geometry = ndim, in_channels, out_channels, ksize, stride, pad
        super().__init__(*geometry, initial_bias is None, initialW, initial_bias, cover_all)
        self.use_cudnn = use_cudnn


class DeconvolutionND(L.DeconvolutionND):
    """Has a bias unless `initial_bias` is None."""

    def __init__(
        self,
        ndim: int,
        in_channels: int,
        out_channels: int,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        outsize: Any = None,
        initialW: Any = None,
        initial_bias: Any = 0,
        use_cudnn: bool = True,
    ) -> None:
        geometry = ndim, in_channels, out_channels, ksize, stride, pad
        super().__init__(*geometry, initial_bias is None, outsize, initialW, initial_bias)
        self.use_cudnn = use_cudnn


class MLPConvolution2D(L.MLPConvolution2D):
    def __init__(
        self,
        in_channels: int | None,
        out_channels: Any,
        ksize: Any,
        stride: Any = 1,
        pad: Any = 0,
        wscale: float = 1,
        activation: Any = F.relu,
        use_cudnn: bool = True,
        conv_init: Any = None,
        bias_init: Any = None,
    ) -> None:
        W = get_initializer(conv_init, math.sqrt(wscale))
        geometry = in_channels, out_channels, ksize, stride, pad
        super().__init__(*geometry, activation, conv_init=W, bias_init=bias_init)


class Maxout(L.Maxout):
    """Takes initial arrays of any shape that has the right size."""

    def __init__(
        self,
        in_size: int | None,
        out_size: int,
        pool_size: int,
        wscale: float = 1,
        initialW: Any = None,
        initial_bias: Any = 0,
    ) -> None:
        units = out_size * pool_size
        if initialW is not None:
            initialW = initialW.reshape(units, in_size)
        if initial_bias is not None and not numpy.isscalar(initial_bias):
            initial_bias = initial_bias.reshape(units)
        # What the stock constructor accepts differs from release to release.
        super(L.Maxout, self).__init__()
        self.out_size = out_size
        self.pool_size = pool_size
        with self.init_scope():
            self.linear = Linear(
                in_size, units, wscale, 0, initial_bias is None, initialW, initial_bias
            )
