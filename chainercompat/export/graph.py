"""Hands a trace to `onnx_chainer`, as a link that replays it, and finishes the resulting graph."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import chainer
import chainer.functions as F
import onnx
import onnx_chainer

from chainercompat.export import ExportError
from chainercompat.export.converters import converter_of
from chainercompat.export.tracing import Step, Trace, Value

Shapes = dict[str, list[Any]]  # Each size is a number, a name, or None if unknown.

OPSET = 11  # The newest that onnx_chainer writes.
_LARGEST_FILE = 2**31
# Marks our names for the inputs and outputs, which could collide with onnx_chainer's own.
_PUBLIC = "@"


class _ReplayedStep(chainer.FunctionNode):
    """Gives the recorded outputs, and shows a converter the recorded Function's attributes."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.custom_function_node_name = type(step.function).__name__

    def __getattr__(self, name: str) -> Any:
        return getattr(self.step.function, name)

    def forward(self, inputs: Sequence[Any]) -> tuple[Any, ...]:
        self.retain_inputs(range(len(inputs)))
        # onnx_chainer names arrays by their id, so no two Variables may share one.
        return tuple(value.array.view() for value in self.step.outputs)


class _Replay(chainer.Link):
    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self._trace = trace
        self._variables = {value: _variable(value) for value in trace.constants}

    def forward(self, *inputs: Any) -> list[Any]:
        variables = self._variables
        variables.update(zip(self._trace.inputs.values(), inputs))
        for step in self._trace.steps:
            outputs = _ReplayedStep(step).apply([variables[value] for value in step.inputs])
            variables.update(zip(step.outputs, outputs))
        # An output needs a name of its own, even if it is also an input or another output.
        return [F.identity(variables[value]) for value in self._trace.outputs.values()]


def to_onnx(trace: Trace, shapes: Shapes) -> bytes:
    weights = sum(value.array.nbytes for value in set(trace.constants))
    if weights >= _LARGEST_FILE:
        raise ExportError("the weights take 2 GiB or more, which one ONNX file cannot hold")
    names = {type(step.function).__name__ for step in trace.steps}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about doubts that the check settles.
        model = onnx_chainer.export(
            _Replay(trace),
            [_variable(value) for value in trace.inputs.values()],
            opset_version=OPSET,
            input_names=[_PUBLIC + name for name in trace.inputs],
            output_names=[_PUBLIC + name for name in trace.outputs],
            external_converters=dict.fromkeys(names, _convert),
        )
    _make_weights_constant(model.graph)
    _rename(model.graph)
    for port in (*model.graph.input, *model.graph.output):
        element_type = port.type.tensor_type.elem_type
        port.type.CopyFrom(onnx.helper.make_tensor_type_proto(element_type, shapes[port.name]))
    return model.SerializeToString()


def _variable(value: Value) -> Any:
    return chainer.Variable(value.array.view())


def _convert(params: Any) -> Any:
    if not isinstance(params.func, _ReplayedStep):
        return onnx_chainer.mapping.converters["Identity"](params)
    step = params.func.step
    convert = converter_of(step)
    try:
        return convert(params)
    except Exception as error:  # onnx_chainer refuses a setting with any kind of exception.
        raise ExportError(f"{step} cannot be exported: {error}") from error


def _make_weights_constant(graph: Any) -> None:
    """onnx_chainer lists them among the inputs, which stops a runtime from folding them."""
    inputs = [port for port in graph.input if port.name.startswith(_PUBLIC)]
    del graph.input[:]
    graph.input.extend(inputs)
    graph.initializer.sort(key=lambda tensor: tensor.name)


def _rename(graph: Any) -> None:
    def final(name: str) -> str:
        return name.removeprefix(_PUBLIC) if name.startswith(_PUBLIC) else f"/{name}"

    for named in (*graph.input, *graph.output, *graph.initializer):
        named.name = final(named.name)
    for index, node in enumerate(graph.node):
        node.name = f"{node.name}/{index}"
        node.input[:] = map(final, node.input)
        node.output[:] = map(final, node.output)
