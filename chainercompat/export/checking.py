"""Runs an ONNX file in onnxruntime, and compares its outputs with Chainer's."""

from __future__ import annotations

import numpy
import onnxruntime

from chainercompat.export import ExportError
from chainercompat.export.trees import Array, Arrays

_TOLERANCE = 1e-4
_FLOAT16_TOLERANCE = 1e-2
_ROUNDING_NEAR_ZERO = 1e-6
_ONLY_FATAL_LOGS = 4


class CheckFailed(ExportError):
    """onnxruntime cannot run the file, or gets other numbers than Chainer."""


class Checker:
    def __init__(self, content: bytes) -> None:
        self.largest_difference = 0.0
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL_LOGS
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no other base.
            raise CheckFailed(f"onnxruntime cannot load the graph: {error}") from error

    def check(self, inputs: Arrays, expected: Arrays, description: str) -> None:
        names = [output.name for output in self._session.get_outputs()]
        try:
            outputs = dict(zip(names, self._session.run(names, inputs)))
        except Exception as error:
            raise CheckFailed(f"onnxruntime fails on {description}: {error}") from error
        if problem := disagreement(outputs, expected):
            raise CheckFailed(f"onnxruntime and Chainer disagree on {description}: {problem}")
        for name, wanted in expected.items():
            largest = _distance(outputs[name], wanted).max(initial=0)
            self.largest_difference = max(self.largest_difference, float(largest))


def disagreement(outputs: Arrays, expected: Arrays) -> str | None:
    if outputs.keys() != expected.keys():
        return f"the outputs are {', '.join(outputs)}, not {', '.join(expected)}"
    for name, wanted in expected.items():
        got = outputs[name]
        if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
            return f"`{name}` is {got.dtype} {got.shape}, not {wanted.dtype} {wanted.shape}"
        distance = _distance(got, wanted)
        is_wrong = distance > _allowed_distance(wanted)
        if is_wrong.any():
            worst = numpy.argmax(numpy.where(is_wrong, distance, 0))
            return f"`{name}` holds {got.flat[worst]:.6g} in place of {wanted.flat[worst]:.6g}"
    return None


def _distance(got: Array, wanted: Array) -> Array:
    """It is infinite where only one side is NaN."""
    with numpy.errstate(invalid="ignore"):
        distance = numpy.abs(got.astype(numpy.float64) - wanted)
    is_same = (got == wanted) | (numpy.isnan(got) & numpy.isnan(wanted))
    return numpy.where(is_same, 0, numpy.where(numpy.isnan(distance), numpy.inf, distance))


def _allowed_distance(wanted: Array) -> Array:
    if wanted.dtype.kind != "f" or not wanted.size:
        return numpy.zeros(wanted.shape)
    sizes = numpy.where(numpy.isfinite(wanted), numpy.abs(wanted), 0).astype(numpy.float64)
    # A value near 0 has the rounding of its neighbours, but one huge value must excuse nothing.
    usual_size = min(sizes.max(), max(1, numpy.median(sizes)))
    tolerance = _FLOAT16_TOLERANCE if wanted.dtype == numpy.float16 else _TOLERANCE
    return tolerance * numpy.maximum(sizes, usual_size) + _ROUNDING_NEAR_ZERO
