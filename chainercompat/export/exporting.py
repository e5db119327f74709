"""From a call to the checked content of an ONNX file."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from chainercompat.export import ExportError
from chainercompat.export.batching import with_free_batch
from chainercompat.export.calls import Call
from chainercompat.export.checking import Checker, CheckFailed, disagreement
from chainercompat.export.comparing import difference
from chainercompat.export.converters import converter_of
from chainercompat.export.graph import Shapes, to_onnx
from chainercompat.export.report import BATCH, Port, Report
from chainercompat.export.samples import Samples
from chainercompat.export.state import Stateless
from chainercompat.export.tracing import Model, ModelFailed, Trace, is_training, run, trace
from chainercompat.export.trees import Arrays

# The batch axis is freed from traces at such a size and the next. Chainer skips a reshape that
# changes nothing, so a size that equals another of the model's sizes may fail: hence two tries.
_TRACED_BATCH_SIZES = (2, 6)
_CHECKED_BATCH_SIZES = (1, 5)


@dataclass
class _Case:
    description: str
    inputs: Arrays
    expected: Arrays


@dataclass
class _File:
    content: bytes
    shapes: Shapes
    cases: list[_Case]
    largest_difference: float


def export_call(call: Call, observed: Arrays | None = None) -> tuple[bytes, Report]:
    """`observed` is what the call returned, if the program has made it already."""
    if not call.inputs:
        raise ExportError("the call passes no array or Variable, so the file would have no input")
    try:
        return _export(call, observed, as_variables=False)
    except ExportError:
        # Arithmetic on a bare array is NumPy's, but on a Variable it can be traced.
        if call.passes_bare_arrays:
            with contextlib.suppress(ExportError):
                return _export(call, observed, as_variables=True)
        raise
    finally:
        call.rewind()


def _export(call: Call, observed: Arrays | None, as_variables: bool) -> tuple[bytes, Report]:
    model = Stateless(call, as_variables)
    captured = trace(model, model.inputs)
    _require_exportable(captured)
    samples = Samples(model.inputs)
    cases = [
        _Case("the captured input", model.inputs, {**model.expected, **(observed or {})}),
        _fresh_case(model, samples, captured),
    ]
    for inputs in samples.extreme():
        with contextlib.suppress(ModelFailed):  # The model need not accept such input.
            _require_same_graph(model, samples, captured, trace(model, inputs))

    notes = []
    try:
        file = _with_free_batch(model, samples, cases)
    except ExportError as obstacle:
        file = _with_fixed_shapes(captured, cases)
        notes.append(f"All shapes are fixed, because {obstacle}.")
    if call.fixed_arguments:
        notes.append(f"These arguments are fixed in the file: {', '.join(call.fixed_arguments)}.")
    if attributes := model.frozen_attributes(captured):
        names = ", ".join(dict.fromkeys(attributes))
        notes.append(f"These attributes are fixed in the file, as they were at the call: {names}.")

    def ports(arrays: Arrays) -> list[Port]:
        return [Port(name, str(array.dtype), file.shapes[name]) for name, array in arrays.items()]

    checked_on = [case.description for case in file.cases]
    inputs_and_outputs = ports(model.inputs), ports(captured.results)
    return file.content, Report(*inputs_and_outputs, file.largest_difference, checked_on, notes)


def _require_exportable(traced: Trace) -> None:
    if not traced.outputs:
        raise ExportError("the call returns no Variable or array, so the file would have no output")
    if shared := sorted(traced.inputs.keys() & traced.outputs.keys()):
        raise ExportError(f"an input and an output would both be called `{shared[0]}`")
    for step in traced.steps:
        if is_training(step.function):
            raise ExportError(
                f"{step} runs in training mode: call the model in its test mode. If an argument "
                "such as `train=` or `test=` sets the mode, the script has to pass that itself"
            )
    for step in traced.steps:
        converter_of(step)


def _fresh_case(model: Model, samples: Samples, captured: Trace) -> _Case:
    inputs = samples.fresh()
    try:
        fresh = trace(model, inputs)
    except ModelFailed as error:
        raise ExportError(f"the file cannot be checked: on a fresh input, {error}") from error
    _require_same_graph(model, samples, captured, fresh)
    return _Case("a fresh input", inputs, fresh.results)


def _require_same_graph(model: Model, samples: Samples, captured: Trace, other: Trace) -> None:
    cause = difference(captured, other)
    if cause is None:
        return
    if difference(captured, trace(model, samples.captured)):
        raise ExportError(
            f"{cause} changes from call to call on the same input. The model draws random "
            "numbers or remembers earlier calls, and the file would freeze one outcome"
        )
    raise ExportError(
        f"{cause} depends on the input's values through Python or NumPy, and the file would "
        "freeze one outcome. Write that part with Chainer's functions, or export the links round it"
    )


def _with_free_batch(model: Model, samples: Samples, cases: list[_Case]) -> _File:
    if not samples.batched:
        raise ExportError("no input has a batch axis")
    first_size, second_size = _TRACED_BATCH_SIZES
    try:
        free, shapes = _free_trace(model, samples, first_size)
    except ExportError:
        free, shapes = _free_trace(model, samples, second_size)
    others = []
    for size in _CHECKED_BATCH_SIZES:
        size += 3 * (size == samples.batch_size)
        inputs = samples.fresh(size)
        try:
            expected = run(model, {name: array.copy() for name, array in inputs.items()})
        except ModelFailed as error:
            raise ExportError(f"on a batch of {size}, {error}") from error
        others.append(_Case(f"a batch of {size}", inputs, expected))
    return _checked(free, shapes, [*cases, *others])


def _free_trace(model: Model, samples: Samples, size: int) -> tuple[Trace, Shapes]:
    try:
        smaller, larger = (trace(model, samples.fresh(each)) for each in (size, size + 1))
    except ModelFailed as error:
        raise ExportError(f"at another batch size, {error}") from error
    free = with_free_batch(smaller, larger, samples.batched[0])
    shapes, larger_shapes = _shapes(smaller), _shapes(larger)
    for name, shape in shapes.items():
        for axis, lengths in enumerate(zip(shape, larger_shapes[name])):
            if lengths[0] != lengths[1]:
                shape[axis] = BATCH if lengths == (size, size + 1) else None
    return free, shapes


def _with_fixed_shapes(captured: Trace, cases: list[_Case]) -> _File:
    try:
        return _checked(captured, _shapes(captured), cases)
    except CheckFailed as failure:
        raise ExportError(_faulty_step(captured, cases[0]) or str(failure)) from failure


def _checked(traced: Trace, shapes: Shapes, cases: list[_Case]) -> _File:
    content = to_onnx(traced, shapes)
    checker = Checker(content)
    for case in cases:
        checker.check(case.inputs, case.expected, case.description)
    return _File(content, shapes, cases, checker.largest_difference)


def _faulty_step(captured: Trace, case: _Case) -> str | None:
    """Why the file is wrong, if one Function alone shows it."""
    if problem := disagreement(captured.results, case.expected):
        return f"the model gives other numbers when it is called again: {problem}"
    for step in captured.steps:
        variable = [value for value in dict.fromkeys(step.inputs) if not value.is_constant]
        inputs = {f"input_{index}": value for index, value in enumerate(variable)}
        outputs = {f"output_{index}": value for index, value in enumerate(step.outputs)}
        alone = Trace(inputs, [step], outputs)
        arrays = {name: value.array for name, value in inputs.items()}
        try:
            _checked(alone, _shapes(alone), [_Case("it", arrays, alone.results)])
        except CheckFailed as failure:
            return f"{step} cannot be exported: {failure}"
    return None


def _shapes(traced: Trace) -> Shapes:
    values = {**traced.inputs, **traced.outputs}
    return {name: list(value.array.shape) for name, value in values.items()}
