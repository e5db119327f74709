"""Converters for Functions that treat each element alone."""

from __future__ import annotations

import functools
import math
from typing import Any

from chainercompat.export.converters.building import Builder, Converter


def along_channels(graph: Builder, x: str, parameter_index: int) -> str:
    """Lets a parameter whose axes match the input's from the second on broadcast with it."""
    shape = graph.input_shapes[parameter_index]
    trailing = len(graph.input_shapes[0]) - 1 - len(shape)
    return graph.reshape(x, (*shape, *[1] * trailing))


def clip(graph: Builder, function: Any, x: str) -> str:
    if function.x_min is not None:
        x = graph.op("Max", x, graph.constant(function.x_min))
    if function.x_max is not None:
        x = graph.op("Min", x, graph.constant(function.x_max))
    return x


def _softplus(graph: Builder, function: Any, x: str) -> str:
    beta = graph.constant(function.beta)
    return graph.op("Div", graph.op("Softplus", graph.op("Mul", x, beta)), beta)


def _prelu(graph: Builder, function: Any, x: str, slope: str) -> str:
    return graph.op("PRelu", x, along_channels(graph, slope, 1))


def _swish(graph: Builder, function: Any, x: str, beta: str) -> str:
    scaled = graph.op("Mul", x, along_channels(graph, beta, 1))
    return graph.op("Mul", x, graph.op("Sigmoid", scaled))


def _crelu(graph: Builder, function: Any, x: str) -> str:
    return graph.op("Relu", graph.op("Concat", x, graph.op("Neg", x), axis=function.axis))


def _logarithm(base: int, graph: Builder, function: Any, x: str) -> str:
    return graph.op("Div", graph.op("Log", x), graph.constant(math.log(base)))


def squared_difference(graph: Builder, function: Any, x: str, y: str) -> str:
    difference = graph.op("Sub", x, y)
    return graph.op("Mul", difference, difference)


def absolute_difference(graph: Builder, function: Any, x: str, y: str) -> str:
    return graph.op("Abs", graph.op("Sub", x, y))


CONVERTERS: dict[str, Converter] = {
    "AbsoluteError": absolute_difference,
    "CReLU": _crelu,
    "Clip": clip,
    "Dropout": lambda graph, function, x: x,  # Any ratio but 0 is refused as training.
    "Erf": lambda graph, function, x: graph.op("Erf", x),
    "Expm1": lambda graph, function, x: graph.op("Sub", graph.op("Exp", x), graph.constant(1)),
    "Fmod": lambda graph, function, x, divisor: graph.op("Mod", x, divisor, fmod=1),
    "Log10": functools.partial(_logarithm, 10),
    "Log1p": lambda graph, function, x: graph.op("Log", graph.op("Add", x, graph.constant(1))),
    "Log2": functools.partial(_logarithm, 2),
    "MultiAdd": lambda graph, function, *terms: graph.op("Sum", *terms),
    "PReLUFunction": _prelu,
    "Softplus": _softplus,
    "SquaredDifference": squared_difference,
    "SquaredError": squared_difference,
    "Swish": _swish,
    "Where": lambda graph, function, x, y, condition: graph.op("Where", condition, x, y),
}
