"""Lets a converter be a plain function from the names of its inputs to those of its outputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy
import onnx
from onnx_chainer.onnx_helper import GraphBuilder

#: Takes a Builder, the Function and the names of its inputs. Gives one name, or a sequence.
Converter = Callable[..., Any]


class Builder:
    def __init__(self, params: Any) -> None:
        self._graph = GraphBuilder()
        self._context = params.context
        self._constant_count = 0
        self.input_shapes = [node.shape for node in params.func.inputs]
        self.output_shapes = [reference().shape for reference in params.func.outputs]
        self.dtype = params.func.outputs[0]().dtype

    def op(self, operator: str, *inputs: str, **attributes: Any) -> Any:
        return self._graph.op(operator, list(inputs), **attributes)

    def constant(self, value: Any, dtype: Any = None) -> str:
        """It has the dtype of the Function's first output, unless told otherwise."""
        self._constant_count += 1
        array = numpy.array(value, dtype or self.dtype)
        return self._context.add_const(array, str(self._constant_count))

    def integers(self, values: Iterable[int]) -> str:
        return self.constant(list(values), numpy.int64)

    def reshape(self, x: str, shape: Iterable[int]) -> str:
        """A size of 0 keeps that axis as it is."""
        return self.op("Reshape", x, self.integers(shape))

    def slice(self, x: str, axis: int, start: int, stop: int, step: int = 1) -> str:
        return self.op("Slice", x, *(self.integers([each]) for each in (start, stop, axis, step)))

    def cast(self, x: str, dtype: Any = None) -> str:
        element_type = onnx.helper.np_dtype_to_tensor_dtype(numpy.dtype(dtype or self.dtype))
        return self.op("Cast", x, to=element_type)

    def differs(self, x: str, label: int) -> str:
        """Where the integers in `x` are not `label`."""
        wide = self.cast(x, numpy.int64)
        return self.op("Not", self.op("Equal", wide, self.constant(label, numpy.int64)))

    def nodes(self, results: Any, names: list[str]) -> Any:
        for result, name in zip([results] if isinstance(results, str) else results, names):
            self._graph.op_output_named("Identity", [result], [name])
        return self._graph.nodes()


def for_onnx_chainer(converter: Converter) -> Callable[[Any], Any]:
    def convert(params: Any) -> Any:
        builder = Builder(params)
        results = converter(builder, params.func, *params.input_names)
        return builder.nodes(results, params.output_names)

    return convert
