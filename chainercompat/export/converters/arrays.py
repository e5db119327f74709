"""Converters for Functions that move elements about."""

from __future__ import annotations

from typing import Any

import numpy

from chainercompat.export.converters.building import Builder, Converter

_BEFORE_THE_START = numpy.iinfo(numpy.int64).min


def shape_by_batch(graph: Builder, function: Any, x: str, batch_input: str) -> str:
    batch_size = graph.slice(graph.op("Shape", batch_input), 0, 0, 1)
    growth = graph.op("Mul", batch_size, graph.integers(function.per_sample))
    return graph.op(function.operator, x, graph.op("Add", growth, graph.integers(function.offset)))


def _flip(graph: Builder, x: str, axis: int) -> str:
    return graph.slice(x, axis, -1, _BEFORE_THE_START, -1)


def _broadcast(graph: Builder, function: Any, *inputs: str) -> list[str]:
    def expanded(x: str) -> str:
        for other in inputs:
            x = graph.op("Expand", x, graph.op("Shape", other))
        return x

    return [expanded(x) for x in inputs]


def _permutate(graph: Builder, function: Any, x: str, indices: str) -> str:
    if function.inv:
        (length,) = graph.input_shapes[1]
        order = graph.integers(range(length))
        indices = graph.op("ScatterElements", order, indices, order)
    return graph.op("Gather", x, indices, axis=function.axis)


def _rollaxis(graph: Builder, function: Any, x: str) -> str:
    rank = len(graph.input_shapes[0])
    order = numpy.rollaxis(numpy.empty(range(rank)), function.axis, function.start).shape
    return graph.op("Transpose", x, perm=order)


def _transpose(graph: Builder, function: Any, x: str) -> str:
    rank = len(graph.input_shapes[0])
    axes = range(rank)[::-1] if function.axes is None else function.axes
    return graph.op("Transpose", x, perm=[axis % rank for axis in axes])


def _transpose_sequence(graph: Builder, function: Any, *sequences: str) -> list[str]:
    lengths = numpy.array([shape[0] for shape in graph.input_shapes])
    starts = numpy.cumsum(lengths) - lengths
    rows = graph.op("Concat", *sequences, axis=0)
    return [
        graph.op("Gather", rows, graph.integers(starts[lengths > time] + time), axis=0)
        for time in range(len(graph.output_shapes))
    ]


def _squeeze(graph: Builder, function: Any, x: str) -> str:
    ones = [axis for axis, size in enumerate(graph.input_shapes[0]) if size == 1]
    axes = ones if function.axis is None else function.axis
    return graph.op("Squeeze", x, axes=axes) if axes else x


def _tile(graph: Builder, function: Any, x: str) -> str:
    rank, repeats = len(graph.output_shapes[0]), tuple(function.reps)
    if new_axes := list(range(rank - len(graph.input_shapes[0]))):
        x = graph.op("Unsqueeze", x, axes=new_axes)
    return graph.op("Tile", x, graph.integers((1,) * (rank - len(repeats)) + repeats))


def _batch_matmul(graph: Builder, function: Any, a: str, b: str) -> str:
    def matrices(x: str, shape: tuple[int, ...], is_transposed: bool) -> str:
        x = graph.reshape(x, (0, shape[1], -1))
        return graph.op("Transpose", x, perm=[0, 2, 1]) if is_transposed else x

    operands = map(matrices, (a, b), graph.input_shapes, (function.transa, function.transb))
    return graph.op("MatMul", *operands)


CONVERTERS: dict[str, Converter] = {
    "BatchMatMul": _batch_matmul,
    "Broadcast": _broadcast,
    "Flip": lambda graph, function, x: _flip(graph, x, function.axis),
    "FlipLR": lambda graph, function, x: _flip(graph, x, 1),
    "FlipUD": lambda graph, function, x: _flip(graph, x, 0),
    "Identity": lambda graph, function, *inputs: inputs,
    "Permutate": _permutate,
    "Rollaxis": _rollaxis,
    "Squeeze": _squeeze,
    "Tile": _tile,
    "Transpose": _transpose,
    "TransposeSequence": _transpose_sequence,
}
