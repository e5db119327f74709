"""Tells whether two traces of a model are the same computation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy

from chainercompat.export.tracing import Step, Trace, Value
from chainercompat.export.trees import Array


def equal(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(equal(first[k], second[k]) for k in first)
    if isinstance(first, (tuple, list)) and isinstance(second, (tuple, list)):
        return len(first) == len(second) and all(map(equal, first, second))
    if isinstance(first, numpy.ndarray) or isinstance(second, numpy.ndarray):
        return numpy.array_equal(first, second, equal_nan=numpy.asarray(first).dtype.kind == "f")
    return bool(first == second)


def _same_settings(step: Step, twin: Step) -> bool:
    return equal(step.settings, twin.settings)


def difference(
    trace: Trace,
    other: Trace,
    same_constant: Callable[[Array, Array], bool] = equal,
    same_settings: Callable[[Step, Step], bool] = _same_settings,
) -> str | None:
    """What first differs, as the subject of a sentence."""
    twins = dict(zip(trace.inputs.values(), other.inputs.values()))

    def unlike(values: list[Value], others: list[Value]) -> Iterator[Value]:
        for value, twin in zip(values, others):
            if value.is_constant and twin.is_constant:
                if not same_constant(value.array, twin.array):
                    yield value
            elif twins.get(value) is not twin:
                yield value

    for step, twin in zip(trace.steps, other.steps):
        if _outline(step) != _outline(twin):
            return f"whether {step} runs"
        if not same_settings(step, twin):
            return f"a setting of {step}"
        if any(unlike(step.inputs, twin.inputs)):
            return f"an array that {step} receives"
        twins.update(zip(step.outputs, twin.outputs))
    if len(trace.steps) != len(other.steps):
        shorter, longer = sorted((trace.steps, other.steps), key=len)
        return f"whether {longer[len(shorter)]} runs"
    if list(trace.outputs) != list(other.outputs):
        return "the number of outputs"
    for name, value in trace.outputs.items():
        if any(unlike([value], [other.outputs[name]])):
            return f"`{name}`"
    return None


def _outline(step: Step) -> tuple[type, int, int]:
    return type(step.function), len(step.inputs), len(step.outputs)
