"""Finds a Function's converter: ours where onnx_chainer has none or a wrong one, else its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from onnx_chainer import mapping

from chainercompat.export import ExportError
from chainercompat.export.converters import arrays, elementwise, layers, losses, spatial
from chainercompat.export.converters.building import Converter, for_onnx_chainer
from chainercompat.export.tracing import Step, package_of, stock_name

_FOR_CHAINER: dict[str, Converter] = {
    **arrays.CONVERTERS,
    **elementwise.CONVERTERS,
    **layers.CONVERTERS,
    **losses.CONVERTERS,
    **spatial.CONVERTERS,
}
# By the name of the class. A shim that is not listed is refused, whatever it is called.
_FOR_SHIMS: dict[str, Converter] = {
    "Clip": elementwise.clip,
    "ELU": lambda graph, function, x: graph.op("Elu", x, alpha=function.alpha),
    "LeakyReLU": lambda graph, function, x: graph.op("LeakyRelu", x, alpha=float(function.slope)),
    "NormalizeL2": layers.normalize,
    "Round": lambda graph, function, x: graph.op(function.direction.capitalize(), x),
    "ShapeByBatch": arrays.shape_by_batch,
}


def converter_of(step: Step) -> Callable[[Any], Any]:
    name = stock_name(step.function)
    if name in _FOR_CHAINER:
        return for_onnx_chainer(_FOR_CHAINER[name])
    if name in mapping.converters:
        return mapping.converters[name]
    if name == "Gaussian":
        raise ExportError(f"{step} cannot be exported: it draws random numbers")
    if name:
        raise ExportError(f"{step} cannot be exported: there is no converter for this Function")
    class_name = type(step.function).__name__
    if package_of(step.function) == "chainercompat" and class_name in _FOR_SHIMS:
        return for_onnx_chainer(_FOR_SHIMS[class_name])
    raise ExportError(
        f"{step} cannot be exported: it is not one of Chainer's Functions, and only those "
        "have converters. Write it with Chainer's functions"
    )
