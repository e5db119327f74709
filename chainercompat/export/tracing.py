"""Records the Functions that a model applies, and which arrays pass between them.

Chainer's own graph does not serve: volatile Variables, `no_backprop_mode` and `Variable(h.data)`
all cut it. A trace follows the arrays themselves.
"""

from __future__ import annotations

import copy
import os
import sys
import threading
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

import chainer
import chainer.functions as F
import numpy

from chainercompat.export import ExportError
from chainercompat.export.trees import Array, Arrays, array_of

Model = Callable[[Arrays], Arrays]

# These Functions take an array through their constructor. It becomes their last input.
_ARRAY_SETTINGS = {"Permutate": "indices", "Where": "condition"}
_BATCH_STATISTICS = (
    "BatchNormalization",
    "BatchRenormalizationFunction",
    "DecorrelatedBatchNormalization",
)
_DROP_RATIOS = {
    "Dropout": "dropout_ratio",
    "SimplifiedDropconnect": "ratio",
    "Zoneout": "zoneout_ratio",
}
# These call NumPy and apply no Function, so only the interpreter can tell that they ran.
_ROUNDINGS = {function.__code__ for function in (F.ceil, F.floor, F.sign)}
_FUNCTIONS = "chainer.functions."
_WORKING_FOLDER = os.path.join(os.getcwd(), "")
_LIBRARIES = ("chainer", "chainercompat", "contextlib", "numpy")


@dataclass(eq=False)
class Value:
    array: Array
    is_constant: bool = False


@dataclass(eq=False)
class Step:
    """One application of a Function."""

    function: Any  # A copy, as it was just after its forward pass.
    settings: dict[str, Any]  # Its attributes before that pass.
    inputs: list[Value]
    outputs: list[Value]
    place: str

    def __str__(self) -> str:
        return f"{type(self.function).__name__} at {self.place}"


@dataclass
class Round:
    """Stands for the Function that `F.ceil`, `F.floor` and `F.sign` lack."""

    direction: str


@dataclass
class Trace:
    inputs: dict[str, Value]
    steps: list[Step]  # Only those that the outputs depend on, in order.
    outputs: dict[str, Value]

    @property
    def results(self) -> Arrays:
        return {name: value.array for name, value in self.outputs.items()}

    @property
    def constants(self) -> list[Value]:
        used = [value for step in self.steps for value in step.inputs]
        return [value for value in (*used, *self.outputs.values()) if value.is_constant]


class ModelFailed(ExportError):
    """The model itself raised an exception."""


def package_of(function: object) -> str:
    return type(function).__module__.partition(".")[0]


def stock_name(function: object) -> str:
    """The name of Chainer's class that this is, or that this shim derives from, or ''.

    A user's class may compute anything, whatever its name and its base.
    """
    if package_of(function) not in ("chainer", "chainercompat"):
        return ""
    classes = type(function).__mro__
    return next((cls.__name__ for cls in classes if cls.__module__.startswith(_FUNCTIONS)), "")


def unwrapped(node: Any) -> Any:
    return node.function if isinstance(node, chainer.FunctionAdapter) else node


def is_training(function: Any) -> bool:
    name = stock_name(function)
    if name in _DROP_RATIOS:
        return bool(getattr(function, _DROP_RATIOS[name]))
    return name in _BATCH_STATISTICS


def users_line() -> str:
    """The innermost line on the stack that is neither Chainer's nor ours."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    if frame is None:
        return "the link's own code"
    path = frame.f_code.co_filename.removeprefix(_WORKING_FOLDER)
    return f"{path}:{frame.f_lineno}"


def trace(model: Model, inputs: Arrays) -> Trace:
    recorder = _Recorder()
    copies = {name: array.copy() for name, array in inputs.items()}
    values = {name: recorder.add(array, f"the input `{name}`") for name, array in copies.items()}
    stock_apply = chainer.FunctionNode.apply
    thread = threading.get_ident()

    def apply(node: Any, operands: Sequence[Any]) -> Any:
        if recorder.is_inside_function or threading.get_ident() != thread:
            return stock_apply(node, operands)
        return recorder.record(stock_apply, node, operands)

    profiler = sys.getprofile()
    chainer.FunctionNode.apply = apply
    sys.setprofile(recorder.record_rounding)
    try:
        results = run(model, copies)
    finally:
        sys.setprofile(profiler if callable(profiler) else None)
        chainer.FunctionNode.apply = stock_apply
    return recorder.finish(values, results)


def run(model: Model, inputs: Arrays) -> Arrays:
    try:
        with numpy.errstate(all="ignore"):
            return model(inputs)
    except ExportError:
        raise
    except Exception as error:
        message = " ".join(str(error).split())
        raise ModelFailed(f"the model raises {type(error).__name__}: {message}") from error


class _Recorder:
    def __init__(self) -> None:
        self.is_inside_function = False
        self._steps: list[Step] = []
        self._values: dict[int, Value] = {}  # By the id of the array, which the value keeps alive.
        self._origins: dict[Value, tuple[int, str]] = {}

    def add(self, array: Array, origin: str) -> Value:
        value = self._values[id(array)] = Value(array)
        self._origins[value] = _checksum(array), origin
        return value

    def record(self, apply: Callable[..., Any], node: Any, operands: Sequence[Any]) -> Any:
        function = unwrapped(node)
        settings = dict(vars(function))
        for private in ("_node", "_owned_node"):
            settings.pop(private, None)
        self.is_inside_function = True
        try:
            outputs = apply(node, operands)
        finally:
            self.is_inside_function = False
        if attribute := _ARRAY_SETTINGS.get(stock_name(function)):
            operands = [*operands, settings.pop(attribute)]
        self._add_step(copy.copy(function), settings, operands, outputs)
        return outputs

    def record_rounding(self, frame: FrameType, event: str, result: Any) -> None:
        has_returned = event == "return" and result is not None
        if has_returned and frame.f_code in _ROUNDINGS and not self.is_inside_function:
            function = Round(frame.f_code.co_name)
            self._add_step(function, vars(function), [frame.f_locals["x"]], [result])

    def finish(self, inputs: dict[str, Value], results: Arrays) -> Trace:
        outputs = {name: self._find(array) for name, array in results.items()}
        needed = set(outputs.values())
        steps = []
        for step in reversed(self._steps):
            if needed.intersection(step.outputs):
                needed.update(step.inputs)
                steps.append(step)
        for value, (checksum, origin) in self._origins.items():
            if value in needed and _checksum(value.array) != checksum:
                raise ExportError(f"the model changes {origin} in place, outside any Function")
        return Trace(inputs, steps[::-1], outputs)

    def _add_step(
        self, function: Any, settings: dict[str, Any], operands: Sequence[Any], outputs: Any
    ) -> None:
        inputs = [self._find(array_of(operand)) for operand in operands]
        step = Step(function, settings, inputs, [], users_line())
        step.outputs = [self.add(array_of(output), f"the result of {step}") for output in outputs]
        self._steps.append(step)

    def _find(self, array: Array) -> Value:
        return self._values.setdefault(id(array), Value(array, is_constant=True))


def _checksum(array: Array) -> int:
    return zlib.crc32(array.tobytes())
