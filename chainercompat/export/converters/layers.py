"""Converters for normalization, embeddings, bilinear layers and recurrent steps."""

from __future__ import annotations

from typing import Any

import numpy

from chainercompat.export.converters.building import Builder, Converter


def _fixed_batch_normalization(graph: Builder, function: Any, x: str, *statistics: str) -> str:
    shape = graph.input_shapes[0]
    channel_axes = [axis for axis in range(len(shape)) if axis not in function.axis]
    if channel_axes == [1]:
        return graph.op("BatchNormalization", x, *statistics, epsilon=float(function.eps))
    spread = [size if axis in channel_axes else 1 for axis, size in enumerate(shape)]
    gamma, beta, mean, variance = (graph.reshape(each, spread) for each in statistics)
    return _standardize(graph, graph.op("Sub", x, mean), variance, function.eps, gamma, beta)


def _layer_normalization(graph: Builder, function: Any, x: str, gamma: str, beta: str) -> str:
    centred = graph.op("Sub", x, graph.op("ReduceMean", x, axes=[1]))
    variance = graph.op("ReduceMean", graph.op("Mul", centred, centred), axes=[1])
    return _standardize(graph, centred, variance, function.eps, gamma, beta)


def _standardize(
    graph: Builder, centred: str, variance: str, eps: float, gamma: str, beta: str
) -> str:
    deviation = graph.op("Sqrt", graph.op("Add", variance, graph.constant(eps)))
    return graph.op("Add", graph.op("Mul", graph.op("Div", centred, deviation), gamma), beta)


def normalize(graph: Builder, function: Any, x: str) -> str:
    axes = numpy.atleast_1d(function.axis).tolist()
    norm = graph.op("Sqrt", graph.op("ReduceSumSquare", x, axes=axes))
    return graph.op("Div", x, graph.op("Add", norm, graph.constant(function.eps)))


def _squared_norms(graph: Builder, function: Any, x: str) -> str:
    return graph.op("ReduceSumSquare", graph.reshape(x, (0, -1)), axes=[1], keepdims=0)


def _embed_id(graph: Builder, function: Any, ids: str, table: str) -> str:
    ids = graph.cast(ids, numpy.int64)
    if function.ignore_label is None:
        return graph.op("Gather", table, ids, axis=0)
    is_kept = graph.differs(ids, function.ignore_label)
    rows = graph.op("Gather", table, graph.op("Mul", ids, graph.cast(is_kept, numpy.int64)), axis=0)
    return graph.op("Mul", rows, graph.op("Unsqueeze", graph.cast(is_kept), axes=[-1]))


def _bilinear(graph: Builder, function: Any, left: str, right: str, W: str, *linear: str) -> str:
    left_size, right_size, _ = graph.input_shapes[2]
    columns, rows = graph.reshape(left, (0, -1, 1)), graph.reshape(right, (0, 1, -1))
    products = graph.reshape(graph.op("Mul", columns, rows), (0, -1))
    y = graph.op("MatMul", products, graph.reshape(W, (left_size * right_size, -1)))
    for x, weights in zip((left, right), linear):
        y = graph.op("Add", y, graph.op("MatMul", graph.reshape(x, (0, -1)), weights))
    return graph.op("Add", y, linear[2]) if linear else y


def _lstm(graph: Builder, function: Any, cell: str, gates: str) -> tuple[str, str]:
    """A unit's four gates lie side by side. Rows of `cell` beyond the batch stay as they are."""
    (cell_rows, *_), (rows, width, *_) = graph.input_shapes
    candidate, *others = (graph.slice(gates, 1, first, width, 4) for first in range(4))
    input_gate, forget_gate, output_gate = (graph.op("Sigmoid", gate) for gate in others)
    active = cell if rows == cell_rows else graph.slice(cell, 0, 0, rows)
    added = graph.op("Mul", graph.op("Tanh", candidate), input_gate)
    updated = graph.op("Add", added, graph.op("Mul", forget_gate, active))
    hidden = graph.op("Mul", output_gate, graph.op("Tanh", updated))
    if rows < cell_rows:
        updated = graph.op("Concat", updated, graph.slice(cell, 0, rows, cell_rows), axis=0)
    return updated, hidden


CONVERTERS: dict[str, Converter] = {
    "BatchL2NormSquared": _squared_norms,
    "BilinearFunction": _bilinear,
    "EmbedIDFunction": _embed_id,
    "FixedBatchNormalization": _fixed_batch_normalization,
    "LSTM": _lstm,
    "LayerNormalization": _layer_normalization,
    "NormalizeL2": normalize,
}
