"""Pooling and convolution objects, whose geometry is in attributes such as `kh` and `sy`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import chainer
import chainer.functions as F
from chainer.utils import conv_nd

from chainercompat.v1.functions.base import Builtin


def _pair(size: Any) -> Any:
    return size if isinstance(size, Iterable) else (size, size)


class _Sliding(Builtin):
    outh = outw = None

    def _slide(self, stride: Any, pad: Any, use_cudnn: bool) -> None:
        self.sy, self.sx = _pair(stride)
        self.ph, self.pw = _pair(pad)
        self.use_cudnn = use_cudnn

    def _stride_and_pad(self) -> tuple[Any, Any]:
        return (self.sy, self.sx), (self.ph, self.pw)

    def _outsize(self) -> Any:
        return None if self.outh is None else (self.outh, self.outw)


class Pooling2D(_Sliding):
    def __init__(
        self,
        ksize: Any,
        stride: Any = None,
        pad: Any = 0,
        cover_all: bool = True,
        use_cudnn: bool = True,
    ) -> None:
        self.kh, self.kw = _pair(ksize)
        self._slide(ksize if stride is None else stride, pad, use_cudnn)
        self.cover_all = cover_all

    def _window(self) -> tuple[Any, ...]:
        return (self.kh, self.kw), *self._stride_and_pad()


class AveragePooling2D(Pooling2D):
    def _compute(self, *inputs: Any) -> Any:
        return F.average_pooling_2d(*inputs, *self._window())


class MaxPooling2D(Pooling2D):
    def _compute(self, *inputs: Any) -> Any:
        geometry = (*self._window(), self.cover_all)
        with chainer.using_config("use_cudnn", "never"):  # cuDNN gives no indexes.
            if not hasattr(F, "MaxPooling2D"):
                y, self.indexes = F.max_pooling_2d(*inputs, *geometry, return_indices=True)
                return y
            stock = F.MaxPooling2D(*geometry)
            y = stock.apply(inputs)[0] if hasattr(stock, "apply") else stock(*inputs)
        self.indexes = stock.indexes
        return y


class Unpooling2D(Pooling2D):
    def __init__(
        self,
        ksize: Any,
        stride: Any = None,
        pad: Any = 0,
        outsize: Any = None,
        cover_all: bool = True,
    ) -> None:
        super().__init__(ksize, stride, pad, cover_all)
        self.outh, self.outw = _pair(outsize)

    def _compute(self, *inputs: Any) -> Any:
        return F.unpooling_2d(*inputs, *self._window(), self._outsize(), self.cover_all)


class Upsampling2D(Unpooling2D):
    def __init__(
        self,
        indexes: Any,
        ksize: Any,
        stride: Any = None,
        pad: Any = 0,
        outsize: Any = None,
        cover_all: bool = True,
    ) -> None:
        super().__init__(ksize, stride, pad, outsize, cover_all)
        self.indexes = indexes

    def _compute(self, *inputs: Any) -> Any:
        geometry = (*self._window(), self._outsize(), self.cover_all)
        return F.upsampling_2d(*inputs, self.indexes, *geometry)


class _Convolution(_Sliding):
    def _operands(self, x: Any, W: Any, b: Any = None) -> tuple[Any, ...]:
        return x, W, b, *self._stride_and_pad()


class Convolution2DFunction(_Convolution):
    def __init__(
        self,
        stride: Any = 1,
        pad: Any = 0,
        use_cudnn: bool = True,
        cover_all: bool = False,
        deterministic: bool = False,
    ) -> None:
        self._slide(stride, pad, use_cudnn)
        self.cover_all, self.deterministic = cover_all, deterministic

    def _compute(self, *inputs: Any) -> Any:
        return F.convolution_2d(*self._operands(*inputs), cover_all=self.cover_all)


class Deconvolution2DFunction(_Convolution):
    def __init__(
        self,
        stride: Any = 1,
        pad: Any = 0,
        outsize: Any = None,
        use_cudnn: bool = True,
        deterministic: bool = False,
    ) -> None:
        self._slide(stride, pad, use_cudnn)
        self.outh, self.outw = _pair(outsize)
        self.deterministic = deterministic

    def _compute(self, *inputs: Any) -> Any:
        return F.deconvolution_2d(*self._operands(*inputs), self._outsize())


class DilatedConvolution2DFunction(_Convolution):
    def __init__(
        self,
        stride: Any = 1,
        pad: Any = 0,
        dilate: Any = 1,
        use_cudnn: bool = True,
        cover_all: bool = False,
    ) -> None:
        self._slide(stride, pad, use_cudnn)
        self.dy, self.dx = _pair(dilate)
        self.cover_all = cover_all

    def _compute(self, *inputs: Any) -> Any:
        operands = self._operands(*inputs)
        return F.dilated_convolution_2d(*operands, (self.dy, self.dx), self.cover_all)


class _ConvolutionND(Builtin):
    def _slide(self, ndim: int, stride: Any, pad: Any, use_cudnn: bool) -> None:
        self.ndim, self.use_cudnn = ndim, use_cudnn
        self.stride, self.pad = conv_nd.as_tuple(stride, ndim), conv_nd.as_tuple(pad, ndim)


class ConvolutionND(_ConvolutionND):
    def __init__(
        self,
        ndim: int,
        stride: Any = 1,
        pad: Any = 0,
        use_cudnn: bool = True,
        cover_all: bool = False,
    ) -> None:
        self._slide(ndim, stride, pad, use_cudnn)
        self.cover_all = cover_all

    def _compute(self, *inputs: Any) -> Any:
        return F.convolution_nd(*inputs, stride=self.stride, pad=self.pad, cover_all=self.cover_all)


class DeconvolutionND(_ConvolutionND):
    def __init__(
        self,
        ndim: int,
        stride: Any = 1,
        pad: Any = 0,
        outsize: Any = None,
        use_cudnn: bool = True,
    ) -> None:
        self._slide(ndim, stride, pad, use_cudnn)
        self.outs = outsize

    def _compute(self, *inputs: Any) -> Any:
        return F.deconvolution_nd(*inputs, stride=self.stride, pad=self.pad, outsize=self.outs)
