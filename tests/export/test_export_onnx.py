"""`chainercompat.export_onnx`: what it refuses, and how it treats a link's state."""

import functools
import textwrap

import pytest

from support.oracle import program, run

SETTING = """
import os, onnx, onnxruntime
from chainercompat import export_onnx
from chainercompat.export import ExportError


class Net(chainer.Chain):
    def __init__(self, body):
        super().__init__(layer=L.Linear(4, 4))
        self.body, self.calls = body, 0

    def __call__(self, x):
        self.calls += 1
        return self.body(self, self.layer(x))


class ReLU(chainer.Function):  # Named as one of Chainer's.
    def forward(self, inputs):
        return (np.maximum(inputs[0], 0),)


def clipped_in_place(net, h):
    h.array[h.array > 50] = 50
    return h


def in_training_mode(net, h):
    with chainer.using_config("train", True):
        return F.dropout(h)


def refusal(body):
    with open("model.onnx", "w") as file:
        file.write("earlier")
    try:
        export_onnx(Net(lambda net, h: body(net, h)), randn(3, 4), "model.onnx")
    except ExportError as error:
        assert sorted(os.listdir()) == ["main.py", "model.onnx"]
        assert open("model.onnx").read() == "earlier"
        return str(error)

"""
REFUSALS = {
    "ReLU()(h)": "ReLU at main.py:{line} cannot be exported",
    "F.cumsum(h, 1)": "Cumsum at main.py:{line} cannot be exported",
    "F.gaussian(h, h)": "Gaussian at main.py:{line} cannot be exported: it draws",
    "F.tanh(np.sin(h.array))": "an array that Tanh at main.py:{line} receives depends on the input",
    "h / float(h.array.max())": "a setting of MulConstant at main.py:{line} depends on the input",
    "F.relu(h) if h.array.max() < 30 else F.tanh(h)": "whether ReLU at main.py:{line} runs",
    "F.where(h.array > 0, h, -h)": "an array that Where at main.py:{line} receives",
    "h + 1e-9 * randn(3, 4)": "changes from call to call",
    "h * net.calls": "changes from call to call",
    "h.array.argmax(1)": "`output` depends on the input's values",
    "clipped_in_place(net, h)": "changes the result of LinearFunction at main.py:",
    "in_training_mode(net, h)": "runs in training mode",
    "float(h.array.sum())": "returns no Variable or array",
    # onnx_chainer's converter ignores `pad_value`, which only the numbers show.
    "F.average_pooling_1d(h[:, None], 3, 1, 1, None)": (
        "AveragePoolingND at main.py:{line} cannot be exported: onnxruntime and Chainer disagree"
    ),
}


@functools.cache
def refusals():
    cases = "".join(f"    refusal(lambda net, h: {body}),\n" for body in REFUSALS)
    source = program(f"{SETTING}show(\n{cases})\n")
    first_line = source.splitlines().index("show(") + 2
    return dict(zip(REFUSALS, enumerate(run("export", source), first_line)))


def results(body):
    return run("export", program(SETTING + textwrap.dedent(body)))


def test_what_would_be_wrong_is_refused_and_the_earlier_file_stays():
    for body, (line, message) in refusals().items():
        assert REFUSALS[body].format(line=line) in (message or "it was exported"), body


def test_the_weights_are_constants_and_the_link_and_the_generator_are_untouched():
    body = """
        net, x = Net(lambda net, h: {"y": F.dropout(h), "best": F.argmax(h, 1)}), randn(3, 4)
        generator = np.random.get_state()[1].copy(), np.random.get_state()[2]
        report = export_onnx(net, {"x": x}, "model.onnx")
        model = onnx.load("model.onnx")
        onnx.checker.check_model(model, full_check=True)
        show(
            [port.name for port in model.graph.input],
            [str(port) for port in report.outputs],
            net.calls,
            all(map(np.array_equal, generator, np.random.get_state()[1:3])),
        )
    """
    outputs = ["output_y: float32 (batch, 4)", "output_best: int32 (batch)"]
    assert results(body) == [["x"], outputs, 0, True]


def test_arithmetic_on_a_bare_array_is_traced():
    body = """
        layer, x = L.Linear(4, 2), randn(5, 4)
        export_onnx(lambda x: layer(x / 255 - 1), randn(3, 4), "model.onnx")
        (y,) = onnxruntime.InferenceSession("model.onnx").run(None, {"x": x})
        show(abs(y - layer(x / 255 - 1).array).max())
    """
    assert results(body)[0] < 1e-5


@pytest.mark.parametrize(
    ("link", "extra_inputs"),
    [
        ("L.LSTM(4, 3)", {"state_0_c", "state_0_h"}),
        ("L.StatefulGRU(4, 3, bias_init=0.5)", {"state_0_h", "reset_state"}),
    ],
)
def test_a_stateful_link_becomes_one_step_that_follows_a_whole_sequence(link, extra_inputs):
    body = f"""
        net = chainer.Sequential({link}, L.Linear(3, 2))
        report = export_onnx(net, randn(2, 4), "model.onnx")
        session = onnxruntime.InferenceSession("model.onnx")
        first, *others = [port.name for port in report.inputs]
        feeds = {{name: np.zeros((7, 3), "f") for name in others}}
        distances = []
        for time, x in enumerate(randn(5, 7, 4)):
            if "reset_state" in feeds:
                feeds["reset_state"] = np.array(time == 0)
            y, *state = session.run(None, {{**feeds, first: x}})
            for port, array in zip(report.outputs[1:], state):
                feeds[port.name.removeprefix("next_")] = array
            distances.append(abs(y - net(x).array).max())
        show(others, max(distances))
    """
    names, distance = results(body)
    assert set(names) == extra_inputs
    assert distance < 1e-5
