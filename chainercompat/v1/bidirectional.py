"""Bidirectional RNNs whose dropout masks fall where v1's fell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import chainer.functions as F
import numpy


def both_ways(one_way: Callable[..., Any], n_layers: int, ratio: float, *args: Any) -> Any:
    """The bidirectional form of `one_way`, an `F.n_step_*` function, with the same arguments.

    For the backward direction v1 drew the masks from the last step to the first.
    """
    *states, ws, bs, xs = args
    finals = []

    def run(index: int, inputs: Sequence[Any]) -> Any:
        part = slice(index, index + 1)
        *final, outputs = one_way(1, 0.0, *(s[part] for s in states), ws[part], bs[part], inputs)
        finals.append(final)
        return outputs

    for layer in range(n_layers):
        ahead = [F.dropout(x, ratio) for x in xs] if layer else xs
        behind = [F.dropout(x, ratio) for x in xs[::-1]][::-1] if layer else xs
        halves = run(2 * layer, ahead), _flipped(run(2 * layer + 1, _flipped(behind)))
        xs = tuple(F.concat(pair) for pair in zip(*halves))
    return (*(F.concat(parts, axis=0) for parts in zip(*finals)), xs)


def _flipped(steps: Sequence[Any]) -> Any:
    """Each sequence of a time-major batch, back to front."""
    sizes = numpy.array([step.shape[0] for step in steps])
    starts = numpy.cumsum(sizes) - sizes
    times, sequences = numpy.nonzero(sizes[:, None] > numpy.arange(sizes[0]))
    lengths = numpy.bincount(sequences)
    order = starts[lengths[sequences] - 1 - times] + sequences
    rows = F.permutate(F.concat(steps, axis=0), order.astype(numpy.int32))
    return F.split_axis(rows, starts[1:].tolist() or 1, axis=0)
