"""`chainercompat export`, on whole scripts."""

import json
import os
import subprocess
import textwrap

import pytest

from support import oracle
from support.command import chainercompat

PYTHON_2_ON_A_GPU = """\
import json
import numpy as np
import chainer
from chainer import cuda, functions as F, links as L

class Net(chainer.Chain):
    def __init__(self):
        super(Net, self).__init__(a=L.Linear(4, 6 / 2), norm=L.BatchNormalization(3))

    def __call__(self, x, test):
        h = self.norm(F.tanh(self.norm(self.a(x), test=test)), test=test)
        return F.normalize(F.dropout(h, train=not test))

np.random.seed(0)
net = Net()
x = np.arange(8, dtype='f').reshape(2, 4) / 8
ON_GPU
net(chainer.Variable(x), False)
y = net(chainer.Variable(x, volatile='on'), True)
print json.dumps(y.data.tolist())
"""
MODELS = """
class Net(chainer.Chain):
    def __init__(self, ratio=0):
        super().__init__()
        self.ratio = ratio
        with self.init_scope():
            self.layer = L.Linear(4, 1, initialW=0)

    def __call__(self, x):
        return F.dropout(self.layer(x), self.ratio)

    def predict(self, x):
        return -self(x)

    def set(self, value):
        self.layer.b.array[...] = value


x = randn(2, 4)
"""


@pytest.fixture
def export(tmp_path):
    def call(source, *options, stack="export", file="model.onnx"):
        oracle.write_files(tmp_path / "src", source)
        variables = {**os.environ, "CHAINERCOMPAT_CACHE_DIR": str(tmp_path / "cache")}
        place = {"python": oracle.python_of(stack), "cwd": tmp_path / "src", "env": variables}
        return chainercompat("export", file, *options, "main.py", **place)

    return call


@pytest.fixture
def choose(tmp_path):
    """Watches a script as the command does, without its start-up, and gives what was chosen."""

    def call(body, link=None):
        before = f"""
            import atexit, pathlib, onnxruntime, onnx_chainer
            from chainercompat.export import handover, startup
            folder = pathlib.Path({str(tmp_path)!r})
            handover.save(folder / handover.LINK_FILE, {link!r})
            startup.watch(folder)
        """
        after = """
            atexit._run_exitfuncs()
            outcome = handover.load(folder / handover.OUTCOME_FILE)
            if isinstance(outcome, Exception):
                show(None, str(outcome))
            else:
                (y,) = onnxruntime.InferenceSession(outcome.content).run(None, {"x": x})
                show(y[0, 0], "\\n".join([outcome.source, *outcome.report.notes]))
        """
        parts = map(textwrap.dedent, (before, MODELS, body, after))
        return oracle.run("export", oracle.program("".join(parts)))

    return call


def test_a_python_2_gpu_script_exports_with_the_numbers_of_its_own_release(export, tmp_path):
    on_gpu = "net.to_gpu(); x = cuda.to_gpu(x)"
    done = export(PYTHON_2_ON_A_GPU.replace("ON_GPU", on_gpu), "--cpu")
    assert done.returncode == 0, done.stderr
    assert "Net, as called at main.py:19" in done.stdout
    assert "Input   x: float32 (batch, 4)\nOutput  output: float32 (batch, 3)" in done.stdout
    assert "fixed in the file: test=True" in done.stdout

    printed_usage = textwrap.dedent("\n".join(done.stdout.splitlines()[-3:]))
    setup = "import numpy\nx = numpy.arange(8, dtype='f').reshape(2, 4) / 8"
    usage = f"{setup}\n{printed_usage}\nprint(outputs[0].tolist())"
    command = [oracle.python_of("export"), "-c", usage]
    printed = subprocess.check_output(command, cwd=tmp_path / "src")
    original = oracle.run("1.24-py2", PYTHON_2_ON_A_GPU.replace("ON_GPU", ""))
    oracle.assert_close(json.loads(printed), original)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("print('no model')", {}, "the script called no link"),
        ("raise SystemExit(3)", {}, "the script ended with status 3"),
        ("", {"stack": "today"}, "pip install 'chainercompat[export]'"),
        ("", {"file": "main.py"}, "ending in .onnx"),
        ("", {"file": "absent/model.onnx"}, "there is no folder absent"),
    ],
)
def test_bad_input_is_named_and_replaces_nothing(export, tmp_path, source, options, message):
    done = export({"main.py": source, "model.onnx": "earlier"}, **options)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    contents = {path.name: path.read_text() for path in (tmp_path / "src").iterdir()}
    assert contents == {"main.py": source, "model.onnx": "earlier"}


def test_it_takes_the_first_call_without_backprop_and_the_weights_of_that_moment(choose):
    value, text = choose("""
        net = Net(0.5)
        net(x)
        with chainer.using_config("train", False):
            net.set(1); net(x)
            with chainer.no_backprop_mode():
                net.set(2); net(x)
                net.set(3); net(x)
    """)
    assert value == 2
    assert "changed the weights after that call" in text


def test_the_script_does_not_see_the_extra_calls(choose):
    value, text = choose("""
        calls = []
        class Counting(Net):
            def __call__(self, x):
                calls.append(np.random.rand())
                return self.layer(x)
        net = Counting(); net.set(4)
        np.random.seed(1)
        net(x)
        assert [*calls, np.random.rand()] == np.random.RandomState(1).rand(2).tolist()
    """)
    assert value == 4
    assert "changed the weights" not in text


def test_a_method_that_returns_variables_is_the_outermost_call(choose):
    value, text = choose("net = Net(); net.set(5); net.predict(x)\n")
    assert value == -5
    assert "--link can also choose Net." in text


def test_several_links_are_listed_and_one_can_be_named(choose):
    body = "a, b = Net(), Net(); a(x); b.set(6); L.Classifier(b)(x, np.int32([0, 0]))\n"
    value, text = choose(body)
    assert value is None
    assert "Net: called at main.py:" in text
    assert "Net:2: inside Classifier" in text
    assert choose(body, "Net:2")[0] == 6
    assert "no link named Other" in choose(body, "Other")[1]


def test_a_link_that_only_trained_is_exported_on_request_with_its_final_weights(choose):
    body = "net = Net(0.5); net(x); net.set(7)\n"
    assert "only in training mode" in choose(body)[1]
    assert choose(body, "Net")[0] == 7


TRAINING = """
    net = Net()
    optimizer = chainer.optimizers.SGD(1).setup(net)
    for _ in range(3):
        optimizer.update(lambda: -F.mean(net(x * 0)))
"""


@pytest.mark.parametrize("link", [None, "Net"])
def test_a_link_that_trains_without_dropout_is_exported_with_its_final_weights(choose, link):
    value, text = choose(TRAINING, link)
    assert value == 3
    assert "with its final weights" in text and "Warning" not in text


def test_the_first_call_serves_with_a_warning_if_the_link_cannot_be_called_again(choose):
    value, text = choose(TRAINING + "    del net.layer\n")
    assert value == 0
    assert "changed the weights after that call" in text
