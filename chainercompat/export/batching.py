"""Frees the batch axis: rewrites a trace by comparing it with one at another batch size."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy

from chainercompat.export import ExportError
from chainercompat.export.comparing import difference, equal
from chainercompat.export.tracing import Step, Trace, Value, stock_name
from chainercompat.export.trees import Array

_OPERATORS = {"BroadcastTo": "Expand", "Reshape": "Reshape"}


@dataclass
class ShapeByBatch:
    """Stands for a Function that gives its input the shape `per_sample * batch + offset`.

    Its second input is the input of the model from which the batch size is read.
    """

    operator: str
    per_sample: Array
    offset: Array


def with_free_batch(trace: Trace, larger: Trace, batch_input: str) -> Trace:
    """`larger` has one sample more than `trace`."""
    if cause := difference(trace, larger, _same_but_for_length, _same_but_for_shape):
        raise ExportError(f"{cause} depends on the batch size")
    batch = trace.inputs[batch_input]
    steps = []

    def shaping(operator: str, source: Value, target: Value, twin: Value, place: str) -> Step:
        if target.array.ndim != twin.array.ndim:
            raise ExportError(f"the number of axes at {place} depends on the batch size")
        per_sample = numpy.subtract(twin.array.shape, target.array.shape)
        function = ShapeByBatch(
            operator, per_sample, target.array.shape - per_sample * len(batch.array)
        )
        return Step(function, {}, [source, batch], [target], place)

    def operand(value: Value, twin: Value, place: str) -> Value:
        """A constant such as an initial state of zeros is made anew for each batch."""
        if not value.is_constant or value.array.shape == twin.array.shape:
            return value
        one_sample = Value(_one_sample(value.array, twin.array), is_constant=True)
        expanded = Value(value.array)
        steps.append(shaping("Expand", one_sample, expanded, twin, place))
        return expanded

    for step, twin in zip(trace.steps, larger.steps):
        inputs = [operand(*pair, step.place) for pair in zip(step.inputs, twin.inputs)]
        operator = _OPERATORS.get(stock_name(step.function))
        if operator and not equal(step.settings, twin.settings):
            steps.append(shaping(operator, inputs[0], step.outputs[0], twin.outputs[0], step.place))
        else:
            steps.append(replace(step, inputs=inputs))
    outputs = {
        name: operand(value, larger.outputs[name], name) for name, value in trace.outputs.items()
    }
    return Trace(trace.inputs, steps, outputs)


def _one_sample(array: Array, twin: Array) -> Array:
    sizes = zip(array.shape, twin.shape)
    return array[tuple(slice(None if size == other else 1) for size, other in sizes)]


def _same_but_for_length(array: Array, twin: Array) -> bool:
    if array.shape == twin.shape or array.ndim != twin.ndim:
        return equal(array, twin)
    sample = _one_sample(array, twin)
    return bool(sample.size and (array == sample).all() and (twin == sample).all())


def _same_but_for_shape(step: Step, twin: Step) -> bool:
    return stock_name(step.function) in _OPERATORS or equal(step.settings, twin.settings)
