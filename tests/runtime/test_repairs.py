"""Each test states what Chainer did on the stack of its day, so it must pass on every stack."""

import inspect
import io
import os
import subprocess
import sys
import traceback

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np
import pytest

MAJOR = int(chainer.__version__.partition(".")[0])
latest_only = pytest.mark.skipif(MAJOR < 7, reason="needs Chainer 7")


def variable(*shape):
    return chainer.Variable(np.random.RandomState(0).rand(*shape).astype(np.float32) + 0.1)


@latest_only
def test_as_strided_has_a_gradient():
    x = variable(4)
    F.sum(F.as_strided(x, (3, 2), (1, 1))).backward()
    assert x.grad.tolist() == [1, 2, 2, 1]


def test_resize_images(xp):
    image = xp.array([[[[0, 2], [4, 6]]]], np.float32)
    assert F.resize_images(image, (3, 3)).data[0, 0].tolist() == [[0, 1, 2], [2, 3, 4], [4, 5, 6]]


@latest_only
def test_categorical_log_probability():
    distribution = chainer.distributions.Categorical(np.array([[0.25, 0.75], [0.5, 0.5]]))
    assert np.exp(distribution.log_prob(np.array([1, 0])).array) == pytest.approx([0.75, 0.5])


@latest_only
@pytest.mark.parametrize("shape", [(2, 2), (1, 2, 2)])
def test_sparse_product_in_float16(shape):
    pytest.importorskip("scipy")
    matrix = np.array([0, 2, 3, 0], np.float16).reshape(shape)
    product = F.sparse_matmul(chainer.utils.to_coo(matrix), matrix).array
    assert (product.dtype, product.ravel().tolist()) == (np.float16, [6, 0, 0, 6])


@latest_only
def test_padding_with_minus_one_wraps_in_an_unsigned_type():
    padded = F.pad_sequence([np.ones(1, np.uint8)], length=2, padding=-1)
    assert padded.array.tolist() == [[1, 255]]


def test_debug_print_names_the_cpu():
    assert "device: CPU" in variable(2).debug_print()


@latest_only
@pytest.mark.parametrize("placeholder", ["", None])
def test_text_comes_back_from_hdf5_as_text(tmp_path, placeholder):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "state.h5", "w") as file:
        file["name"], file["raw"], file["count"] = "abc \u00e9", b"abc", 3
        load = chainer.serializers.HDF5Deserializer(file)
        assert str(load("name", placeholder)) == "abc \u00e9"
        assert (load("raw", None).item(), load("count", 0)) == (b"abc", 3)


@latest_only
def test_caffe_model_round_trip(tmp_path):
    from chainer.exporters import caffe
    from chainer.links.caffe import CaffeFunction

    model, x = L.Linear(3, 2), variable(1, 3)
    caffe.export(model, [x], str(tmp_path))
    loaded = CaffeFunction(str(tmp_path / "chainer_model.caffemodel"))
    (y,) = loaded({"data": x}, loaded.layers[-1][2])
    assert y.array == pytest.approx(model(x).array)


@pytest.mark.parametrize("number", [np.float16(0.9), np.array(0.9, np.float32), np.uint8(200)])
def test_summary_of_many_narrow_numbers(number):
    summary = chainer.Summary()
    for _ in range(5000):
        summary.add(number)
    assert float(summary.compute_mean()) == pytest.approx(float(number), rel=1e-9)


@latest_only
@pytest.mark.parametrize(
    "normalize",
    [
        lambda x, number: L.LayerNormalization(3, eps=number)(x),
        lambda x, number: F.local_response_normalization(x, 3, number, number, number),
        lambda x, number: F.fixed_batch_normalization(x, *[variable(3)] * 4, eps=number),
        lambda x, number: L.BatchRenormalization(3, rmax=1 + number, dmax=number, eps=number)(x),
    ],
)
def test_numpy_scalars_as_settings_act_like_python_numbers(normalize):
    x = variable(4, 3)
    y = normalize(x, np.float64(0.5))
    F.sum(y).backward()
    assert y.dtype == x.grad.dtype == np.float32
    assert y.array.tolist() == normalize(x, 0.5).array.tolist()


def test_the_alias_table_is_worked_out_in_float64():
    # In float32 the middle outcome fills its bucket exactly, and the others pair up differently.
    assert chainer.utils.WalkerAlias([3, 2, 1]).values.tolist() == [2, 1, 1, 0, 0, 0]


def test_the_progress_bar_obeys_its_arguments():
    model, out = L.Linear(1, 1), io.StringIO()
    optimizer = chainer.optimizers.SGD()
    optimizer.setup(model)
    batches = chainer.iterators.SerialIterator(np.ones((4, 1), np.float32), 1, shuffle=False)
    updater = chainer.training.StandardUpdater(
        batches, optimizer, lambda batch, _: np.array(batch), loss_func=lambda x: F.sum(model(x))
    )
    updater.update()
    bar = chainer.training.extensions.ProgressBar((2, "iteration"), 1, bar_length=4, out=out)
    bar(chainer.training.Trainer(updater, lambda trainer: False))
    assert "total [##..] 50.00%" in out.getvalue()


@latest_only
def test_smorms3_state_keeps_its_dtype():
    model = L.Linear(3, 2)
    optimizer = chainer.optimizers.SMORMS3(np.float64(0.01), np.float64(1e-8)).setup(model)
    optimizer.update(lambda: F.sum(model(variable(1, 3))))
    assert {state.dtype.name for state in model.W.update_rule.state.values()} == {"float32"}


@latest_only
@pytest.mark.parametrize(
    ("requirement", "met"), [("numpy>=1", True), ("numpy<1", False), ("no-such-package", False)]
)
def test_tests_are_skipped_by_requirement(requirement, met):
    from chainer import testing

    for decorator, runs in [("with_requires", met), ("without_requires", not met)]:
        test = getattr(testing, decorator)(requirement)(lambda: None)
        assert getattr(test, "__unittest_skip__", False) != runs


def test_tracebacks_quote_the_right_line_of_a_repaired_module():
    with pytest.raises(TypeError) as caught:
        chainer.Summary().add(None)
    assert "self._x +=" in traceback.extract_tb(caught.tb)[-1].line
    assert inspect.getsource(chainer.Summary.compute_mean).lstrip().startswith("def compute_mean")


@pytest.mark.gpu
@pytest.mark.parametrize(("variables", "seed"), [({}, 3), ({"CUPY_SEED": "4"}, 4)])
def test_chainer_seed_seeds_the_gpu(variables, seed):
    code = """
import os, cupy, chainer
os.environ["CHAINER_SEED"] = "3"
print([float(cupy.random.rand()) for _ in range(2)])
"""
    output = subprocess.check_output([sys.executable, "-c", code], env={**os.environ, **variables})
    generator = chainer.cuda.cupy.random.RandomState(seed)
    assert output.decode().strip() == str([float(generator.rand()) for _ in range(2)])


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["resize", "negative sampling", "hierarchical softmax"])
def test_float16_gradients_that_a_gpu_adds_up(name):
    cupy = chainer.cuda.cupy

    def gradient(dtype):
        np.random.seed(0)
        cupy.random.seed(0)
        x, t = chainer.Variable(cupy.asarray(variable(2, 4).data, dtype)), cupy.array([0, 2], "i")
        with chainer.using_config("dtype", dtype):
            if name == "resize":
                y = F.resize_images(x[None, None], (3, 5))
            elif name == "negative sampling":
                sampler = L.NegativeSampling(4, [1, 2, 3], 2)
                sampler.W.data[...] = variable(3, 4).data
                y = sampler.to_gpu()(x, t)
            else:
                y = L.BinaryHierarchicalSoftmax(4, ((0, 1), 2)).to_gpu()(x, t)
        F.sum(y).backward()
        return x.grad.get()

    assert gradient(np.float16) == pytest.approx(gradient(np.float32), abs=0.01)


UNGUARDED_SCRIPT = """
import chainer

class Squares:
    def __init__(self):
        self.unpicklable = lambda i: i * i
    def __len__(self):
        return 6
    def __getitem__(self, i):
        return self.unpicklable(int(i))

batches = chainer.iterators.MultiprocessIterator(Squares(), 2, False, False, n_processes=2)
print(sum(map(sum, batches)))
batches.finalize()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers never forked elsewhere")
def test_workers_need_neither_a_main_guard_nor_pickling(tmp_path):
    (tmp_path / "train.py").write_text(UNGUARDED_SCRIPT)
    output = subprocess.check_output([sys.executable, "train.py"], cwd=tmp_path, timeout=120)
    assert int(output) == 55
