"""Converters for sliding windows. onnx_chainer's own drop dilation, `cover_all` or `outsize`."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy

from chainercompat.export.converters.building import Builder, Converter


class _Window(NamedTuple):
    """Each field has one entry for each spatial axis."""

    size: Any
    stride: Any
    pad: Any
    dilation: Any

    def overhang(self, positions: Any, extent: Any) -> Any:
        """How far the last of so many windows reaches beyond the end of an unpadded image."""
        reach = self.stride * (numpy.array(positions) - 1) + self.dilation * (self.size - 1) + 1
        return reach - self.pad - extent

    def attributes(self, end_pad: Any) -> dict[str, list[int]]:
        return {
            "kernel_shape": self.size.tolist(),
            "strides": self.stride.tolist(),
            "pads": [*self.pad.tolist(), *end_pad.tolist()],
            "dilations": self.dilation.tolist(),
        }


def _window(function: Any, size: Any) -> _Window:
    fields: tuple[Any, ...]
    if hasattr(function, "sy"):
        dilation = getattr(function, "dy", 1), getattr(function, "dx", 1)
        fields = (function.sy, function.sx), (function.ph, function.pw), dilation
    else:
        fields = function.stride, function.pad, getattr(function, "dilate", 1)
    return _Window(*(numpy.broadcast_to(field, len(size)) for field in (size, *fields)))


def _convolution(graph: Builder, function: Any, *inputs: str) -> str:
    window = _window(function, graph.input_shapes[1][2:])
    overhang = window.overhang(graph.output_shapes[0][2:], graph.input_shapes[0][2:])
    attributes = window.attributes(numpy.maximum(overhang, window.pad))
    return graph.op("Conv", *inputs, group=function.groups, **attributes)


def _transposed(graph: Builder, window: _Window, groups: int, *inputs: str) -> str:
    overhang = window.overhang(graph.input_shapes[0][2:], graph.output_shapes[0][2:])
    attributes = window.attributes(numpy.maximum(overhang, 0))
    shortfall = numpy.maximum(-overhang, 0).tolist()
    return graph.op("ConvTranspose", *inputs, group=groups, output_padding=shortfall, **attributes)


def _deconvolution(graph: Builder, function: Any, *inputs: str) -> str:
    window = _window(function, graph.input_shapes[1][2:])
    return _transposed(graph, window, function.groups, *inputs)


def _pooling_window(function: Any) -> _Window:
    size = (function.kh, function.kw) if hasattr(function, "kh") else function.ksize
    return _window(function, size)


def _unpooling(graph: Builder, function: Any, x: str) -> str:
    window, channels = _pooling_window(function), graph.input_shapes[0][1]
    ones = graph.constant(numpy.ones((channels, 1, *window.size)))
    return _transposed(graph, window, channels, x, ones)


def _max_pooling(graph: Builder, function: Any, x: str) -> str:
    window = _pooling_window(function)
    overhang = window.overhang(graph.output_shapes[0][2:], graph.input_shapes[0][2:])
    return graph.op("MaxPool", x, **window.attributes(numpy.maximum(overhang, 0)))


def _resize_images(graph: Builder, function: Any, x: str) -> str:
    if (function.mode, function.align_corners) != ("bilinear", True):
        raise ValueError("only the bilinear mode with aligned corners has a converter")
    batch_and_channels = graph.slice(graph.op("Shape", x), 0, 0, 2)
    shape = graph.op(
        "Concat", batch_and_channels, graph.integers(graph.output_shapes[0][2:]), axis=0
    )
    unused = graph.constant([], numpy.float32)
    options = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
    return graph.op("Resize", x, unused, unused, shape, **options)


CONVERTERS: dict[str, Converter] = {
    "Convolution2DFunction": _convolution,
    "ConvolutionND": _convolution,
    "Deconvolution2DFunction": _deconvolution,
    "DeconvolutionND": _deconvolution,
    "MaxPooling2D": _max_pooling,
    "MaxPoolingND": _max_pooling,
    "ResizeImages": _resize_images,
    "Unpooling2D": _unpooling,
    "UnpoolingND": _unpooling,
}
