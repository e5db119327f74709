"""Converters for the losses and scores that a model often returns."""

from __future__ import annotations

from typing import Any

import numpy

from chainercompat.export.converters.building import Builder, Converter
from chainercompat.export.converters.elementwise import absolute_difference, squared_difference


def _total(graph: Builder, x: str) -> str:
    return graph.op("ReduceSum", x, keepdims=0)


def _mean_over(graph: Builder, x: str, count: str) -> str:
    return graph.op("Div", _total(graph, x), graph.op("Max", count, graph.constant(1)))


def _reduce(graph: Builder, function: Any, losses: str, is_kept: str) -> str:
    weights = graph.cast(is_kept)
    losses = graph.op("Mul", losses, weights)
    if function.reduce == "no":
        return losses
    counted = weights if function.normalize else graph.slice(graph.op("Shape", losses), 0, 0, 1)
    return _mean_over(graph, losses, _total(graph, graph.cast(counted)))


def _softmax_cross_entropy(graph: Builder, function: Any, x: str, labels: str) -> str:
    if function.soft_target:
        raise ValueError("its labels are probabilities")
    is_kept = graph.differs(labels, function.ignore_label)
    classes = graph.op("Mul", graph.cast(labels, numpy.int64), graph.cast(is_kept, numpy.int64))
    surprise = graph.op("Sub", graph.op("ReduceLogSumExp", x, axes=[1]), x)
    picked = graph.op("GatherElements", surprise, graph.op("Unsqueeze", classes, axes=[1]), axis=1)
    losses = graph.op("Squeeze", picked, axes=[1])
    if function.class_weight is not None:
        weights = graph.op("Gather", graph.constant(function.class_weight), classes)
        losses = graph.op("Mul", losses, weights)
    return _reduce(graph, function, losses, is_kept)


def _sigmoid_cross_entropy(graph: Builder, function: Any, x: str, labels: str) -> str:
    losses = graph.op("Sub", graph.op("Softplus", x), graph.op("Mul", x, graph.cast(labels)))
    return _reduce(graph, function, losses, graph.differs(labels, function.ignore_label))


def _accuracy(graph: Builder, function: Any, x: str, labels: str) -> str:
    predicted = graph.op("Reshape", graph.op("ArgMax", x, axis=1), graph.op("Shape", labels))
    hits = graph.cast(graph.op("Equal", predicted, graph.cast(labels, numpy.int64)))
    if function.ignore_label is None:
        return graph.op("ReduceMean", hits, keepdims=0)
    weights = graph.cast(graph.differs(labels, function.ignore_label))
    return _mean_over(graph, graph.op("Mul", hits, weights), _total(graph, weights))


def _mean_of(error: Converter) -> Converter:
    return lambda graph, *operands: graph.op("ReduceMean", error(graph, *operands), keepdims=0)


CONVERTERS: dict[str, Converter] = {
    "Accuracy": _accuracy,
    "MeanAbsoluteError": _mean_of(absolute_difference),
    "MeanSquaredError": _mean_of(squared_difference),
    "SigmoidCrossEntropy": _sigmoid_cross_entropy,
    "SoftmaxCrossEntropy": _softmax_cross_entropy,
}
