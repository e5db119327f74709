"""The shims give on a GPU what they give on the CPU, where other tests compare them with 1.24."""

import copy
import io
import pickle
import subprocess
import sys

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np
import pytest
from chainer import cuda, training

import chainercompat
from chainercompat import async_, v1

pytestmark = pytest.mark.gpu


class Place:
    """Makes the same values on the CPU (-1) or on a GPU."""

    def __init__(self, device):
        self.device = device
        self.xp = np if device < 0 else cuda.cupy

    def put(self, thing):
        if self.device < 0:
            return thing
        if isinstance(thing, chainer.Link):
            return thing.to_gpu(self.device)
        return cuda.to_gpu(thing, self.device)

    def randn(self, *shape):
        return self.put(randn(*shape))

    def with_gradients(self, function, *arrays):
        xs = [chainer.Variable(self.put(x)) for x in arrays]
        ys = flat(function(*xs))
        if ys[0].dtype.kind == "f":
            weights = [self.put(np.array(np.random.randn(*y.shape), y.dtype)) for y in ys]
            sum(F.sum(y * weight) for y, weight in zip(ys, weights)).backward()
        return ys, [x.grad for x in xs]


def randn(*shape):
    return np.random.randn(*shape).astype(np.float32)


def flat(things):
    if isinstance(things, (list, tuple)):
        return [leaf for thing in things for leaf in flat(thing)]
    return [] if things is None else [things]


def contents(link):
    persistents = [value for _, value in chainercompat.namedpersistent(link)]
    return [(param, param.grad) for param in v1.params(link)], persistents


def assert_same_on_both(compute, rtol=1e-4):
    results = []
    for device in (-1, 0):
        np.random.seed(0)
        results.append(list(map(chainercompat.array, flat(compute(Place(device))))))
    assert len(results[0]) == len(results[1]) > 0
    for want, got in zip(*results):
        if isinstance(want, np.ndarray):
            assert (type(got), got.dtype, got.shape) == (cuda.ndarray, want.dtype, want.shape)
        got = got.get() if isinstance(got, cuda.ndarray) else got
        np.testing.assert_allclose(got, want, rtol, atol=rtol / 10)


def small_model():
    with chainercompat.init_scope(model := chainer.Chain()):
        model.hidden = v1.Linear(3, 4, wscale=2, nobias=True)
        model.norm = v1.BatchNormalization(4)
        model.out = v1.Linear(4, 2)
    return model


def output(model, x):
    return model.out(F.tanh(model.norm(model.hidden(x))))


def train(on, model, optimizer, steps=3):
    for _ in range(steps):
        optimizer.update(
            lambda: F.mean_squared_error(output(model, on.randn(5, 3)), on.randn(5, 2))
        )
    return contents(model)


# Each letter names an input: see `inputs`.
FUNCTION_CLASSES = [
    *(
        (name, (), "p")
        for name in """Arccos Arcsin Arctan BatchL2NormSquared Ceil Cos Cosh Flatten FlipLR FlipUD
        Floor HardSigmoid Identity Inv Log Log10 Log1p Log2 Sin Sinh Sqrt Square Tan Exp Expm1
        """.split()  # noqa: SIM905
    ),
    *(
        (name, (), "x")
        for name in """LogSoftmax LogSumExp Max Min Sigmoid Softmax Tanh ArgMax ArgMin CReLU DeCov
        ELU LeakyReLU NormalizeL2 ReLU Softplus Squeeze Sum Transpose""".split()  # noqa: SIM905
    ),
    *(
        (name, (), "xp")
        for name in """AbsoluteError Broadcast Fmod LinearFunction Maximum MeanAbsoluteError
        MeanSquaredError Minimum SquaredDifference SquaredError Concat CrossCovariance MatMul
        """.split()  # noqa: SIM905
    ),
    *((name, (), "xt") for name in ("SelectItem", "Hinge", "Permutate", "SoftmaxCrossEntropy")),
    ("BroadcastTo", ((3, 2, 2),), "x"),
    ("BatchMatMul", (True,), "xp"),
    ("Cast", ("d",), "x"),
    ("Clip", (0.2, 0.3), "p"),
    ("ClippedReLU", (0.2,), "p"),
    ("ExpandDims", (1,), "x"),
    ("GetItem", (1,), "x"),
    ("Tile", (2,), "x"),
    ("Reshape", ((4,),), "x"),
    ("Rollaxis", (1, 0), "x"),
    ("SplitAxis", (2, 1), "x"),
    ("Swapaxes", (0, 1), "x"),
    ("AveragePooling2D", (2, 1, 1), "i"),
    ("MaxPooling2D", (3, 2), "i"),
    ("Unpooling2D", (2, 2, 0, (8, 8)), "i"),
    ("AveragePoolingND", (2, 2), "i"),
    ("MaxPoolingND", (2, 3), "i"),
    ("UnpoolingND", (2, 2), "i"),
    ("Depth2Space", (2,), "i"),
    ("Space2Depth", (2,), "i"),
    ("LocalResponseNormalization", (3,), "i"),
    ("ResizeImages", ((3, 5),), "i"),
    ("ROIPooling2D", (2, 2, 1.0), "ir"),
    ("BatchDet", (), "m"),
    ("BatchInv", (), "m"),
    ("Contrastive", (2.0,), "pxt"),
    ("EmbedIDFunction", (), "tx"),
    ("HuberLoss", (0.5,), "px"),
    ("LinearInterpolate", (), "pxx"),
    ("LSTM", (), "xg"),
    ("SLSTM", (), "xxgg"),
    ("Where", (), "cxx"),
    ("SigmoidCrossEntropy", (), "vt"),
    ("Triplet", (1.0,), "xxx"),
    ("Convolution2DFunction", (3, 1, False, True), "iW"),
    ("Deconvolution2DFunction", (2, (1, 0)), "iW"),
    ("ConvolutionND", (2, 3, 1), "iW"),
    ("DeconvolutionND", (2, 2, (1, 0)), "iW"),
    ("DilatedConvolution2DFunction", (1, 0, 2), "iW"),
    ("BatchNormalizationFunction", (1e-3, None, None, True), "gww"),
]


def inputs(letters):
    makers = {
        "x": lambda: randn(2, 2),
        "p": lambda: np.abs(randn(2, 2)) / 4 + 0.1,
        "v": lambda: randn(2),
        "w": lambda: randn(8),
        "g": lambda: randn(2, 8),
        "m": lambda: randn(2, 3, 3),
        "i": lambda: randn(2, 4, 4, 4),
        "W": lambda: randn(4, 4, 2, 2),
        "t": lambda: np.array([1, 0], np.int32),
        "c": lambda: randn(2, 2) > 0,
        "r": lambda: np.array([[1, 0, 0, 3, 2]], np.float32),
    }
    return [makers[letter]() for letter in letters]


@pytest.mark.parametrize(
    ("name", "args", "letters"), FUNCTION_CLASSES, ids=[case[0] for case in FUNCTION_CLASSES]
)
def test_function_class_and_its_subclass(name, args, letters):
    stock = getattr(v1.functions, name)
    kinds = stock, type("Derived", (stock,), {})
    assert_same_on_both(
        lambda on: [on.with_gradients(kind(*args), *inputs(letters)) for kind in kinds]
    )


@pytest.mark.parametrize(("dtype", "rtol"), [("float16", 1e-2), ("float32", 1e-4), ("d", 1e-9)])
@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("leaky_relu", ()),
        ("elu", (0.5,)),
        ("clip", (-1.0, 1.0)),
        ("floor", ()),
        ("ceil", ()),
        ("normalize", (np.float64(0.01),)),
    ],
)
def test_gradients_at_the_corners(name, args, dtype, rtol):
    x = np.array([[0, 1, -1, 2.5], [0, 0, 0, 0]], dtype)
    assert_same_on_both(
        lambda on: on.with_gradients(lambda x: getattr(v1, name)(x, *args), x), rtol
    )


def test_pooling_indexes_serve_upsampling():
    def compute(on):
        pool = v1.functions.MaxPooling2D(2)
        y = pool(on.randn(1, 2, 4, 4))
        up = v1.functions.Upsampling2D(pool.indexes, 2, outsize=(4, 4))
        return pool.indexes.astype(np.int32), up(y)

    assert_same_on_both(compute)


def test_random_function_objects_repeat_their_draw():
    ones = cuda.cupy.ones((20, 20), np.float32)
    drop, noise = v1.functions.Dropout(0.75), v1.functions.Gaussian()
    assert set(drop(ones).data.ravel().tolist()) == {0, 4}
    assert drop(ones).data.tolist() == drop(ones).data.tolist()
    assert noise(ones, ones).data.tolist() == noise(ones, ones).data.tolist()
    assert 1 < float(noise(ones, ones).data.std()) < 2.5


@pytest.mark.parametrize(
    ("name", "args", "shape"),
    [
        ("Linear", (None, 2, 0.5, 1), (4, 3)),
        ("Convolution2D", (None, 2, 3, 1, 1, 0.5), (2, 3, 4, 4)),
        ("Deconvolution2D", (None, 2, 3, 2, 1, 0.5), (2, 3, 4, 4)),
        ("DilatedConvolution2D", (None, 2, 2, 1, 1, 2), (2, 3, 4, 4)),
        ("ConvolutionND", (1, 3, 2, 2), (2, 3, 4)),
        ("DeconvolutionND", (1, 3, 2, 2), (2, 3, 4)),
        ("MLPConvolution2D", (3, (4, 2), 3), (2, 3, 4, 4)),
        ("Maxout", (3, 2, 2), (4, 3)),
        ("LSTM", (3, 2), (4, 3)),
        ("StatefulZoneoutLSTM", (3, 2, 0.5, 0.5, False), (4, 3)),
        ("BatchNormalization", (3, 0.8, 1e-2), (4, 3, 2)),
        ("BatchNormalization", (3, 0.8, 1e-2, np.float32, False, False), (4, 3)),
        ("LayerNormalization", (None, 1e-2), (4, 3)),
        ("InceptionBN", (3, 2, 2, 2, 2, 2, "max", 2), (2, 3, 4, 4)),
    ],
)
def test_link(name, args, shape):
    def compute(on):
        link = getattr(v1, name)(*args)
        link(randn(*shape))  # On a GPU, a lazy weight would come from CuPy's generator.
        link = on.put(link)
        link.cleargrads()
        return on.with_gradients(lambda x: link(x), randn(*shape)), contents(link)

    assert_same_on_both(compute, rtol=1e-3)


def test_batch_normalization_in_each_mode():
    def compute(on):
        link = on.put(v1.BatchNormalization(3, 0.5, 1e-2))
        link.cleargrads()
        return [
            on.with_gradients(lambda x, mode=mode: v1.call(link, x, *mode), randn(4, 3) / 10)
            for mode in [(False,), (False, True), (True,)]
        ], contents(link)

    assert_same_on_both(compute)


@pytest.mark.parametrize("direction", ["", "Bi"])
@pytest.mark.parametrize("cell", ["LSTM", "GRU", "RNNTanh", "RNNReLU"])
def test_n_step_link(cell, direction):
    def compute(on):
        # A ratio that drops nothing, but takes the path that places v1's masks.
        link = on.put(getattr(v1, f"NStep{direction}{cell}")(2, 3, 2, 1e-12))
        link.cleargrads()
        states = [None] * (2 if cell == "LSTM" else 1)
        sequences = randn(2, 3), randn(4, 3), randn(2, 3)
        return on.with_gradients(lambda *xs: link(*states, xs), *sequences), contents(link)

    assert_same_on_both(compute)


@pytest.mark.parametrize("shape", [(3, 3), (2, 3, 2, 2)])
def test_initializers_fill_a_gpu_array(shape):
    def compute(on):
        arrays = [on.xp.empty(shape, np.float32) for _ in range(3)]
        v1.Orthogonal(2)(arrays[0])
        v1.get_initializer(randn(*shape), 2)(arrays[1])
        chainercompat.init_weight(arrays[2], randn(*shape), np.float64(0.5))
        return arrays

    assert_same_on_both(compute)


@pytest.mark.parametrize("name", ["GlorotNormal", "GlorotUniform", "LeCunNormal"])
def test_random_initializers_have_the_spread_of_the_cpu(name):
    def compute(on):
        weights = on.xp.empty((200, 100, 3, 3), np.float32)
        getattr(chainercompat if name == "LeCunNormal" else v1, name)(2)(weights)
        return float(weights.std())

    assert_same_on_both(compute, rtol=1e-2)


OPTIMIZERS = [
    *("SGD", "MomentumSGD", "NesterovAG", "AdaGrad", "AdaDelta"),
    *("RMSprop", "RMSpropGraves", "Adam", "SMORMS3"),
]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_optimizer_whose_link_moves_after_setup(name):
    def compute(on):
        model, optimizer = small_model(), getattr(v1, name)()
        optimizer.setup(model)
        train(Place(-1), model, optimizer)
        train(on, on.put(model), optimizer)
        return contents(model), [list(state.values()) for state in optimizer._states.values()]

    assert_same_on_both(compute)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("WeightDecay", (0.5,)),
        ("Lasso", (0.5,)),
        ("GradientClipping", (0.1,)),
        ("GradientHardClipping", (-0.1, 0.05)),
        ("GradientNoise", (1, lambda xp, shape, dtype, *_: xp.asarray(randn(*shape)))),
    ],
)
@pytest.mark.parametrize("stock", [False, True])
def test_hook(name, args, stock):
    def compute(on):
        model, optimizer = on.put(small_model()), (chainer.optimizers if stock else v1).SGD(0.1)
        optimizer.setup(model)
        optimizer.add_hook(getattr(v1, name)(*args))
        return train(on, model, optimizer)

    assert_same_on_both(compute)


def test_gradient_methods_and_backward():
    def compute(on):
        model, optimizer = on.put(small_model()), chainer.optimizers.SGD()
        optimizer.setup(model)
        model.cleargrads()
        for _ in range(2):
            v1.backward(F.sum(output(model, on.randn(5, 3)) ** 2))
        v1.accumulate_grads(optimizer, [randn(*param.shape) for param in v1.params(model)])
        norm = chainercompat.compute_grads_norm(optimizer)
        chainercompat.clip_grads(optimizer, 1)
        chainercompat.weight_decay(optimizer, 0.5)
        return norm, contents(model)

    assert_same_on_both(compute)


def test_gradients_that_are_views_can_be_edited():
    def compute(on):
        results = []
        for backward in (chainer.Variable.backward, v1.backward):
            link, optimizer = on.put(L.Linear(3, 2)), chainer.optimizers.SGD()
            optimizer.setup(link)
            link.cleargrads()
            backward(F.sum(link.W) + F.sum(link.b))
            chainercompat.weight_decay(optimizer, 0.5)
            chainercompat.clip_grads(optimizer, 1)
            results.append(contents(link))
        return results

    assert_same_on_both(compute)


def test_backward_adds_to_a_gradient_that_is_a_view():
    def compute(on):
        x = chainer.Variable(on.randn(2, 3))
        F.sum(x).backward()
        v1.backward(F.sum(x * on.randn(2, 3)))
        return x.grad

    assert_same_on_both(compute)


def test_a_function_may_write_to_the_gradient_of_a_sum():
    (gradient,) = v1.writable([cuda.cupy.broadcast_to(cuda.cupy.ones(1), (3,))])
    gradient *= cuda.cupy.arange(3)
    assert gradient.tolist() == [0, 1, 2]


def test_links_are_copied_between_devices():
    def compute(on):
        source, model = small_model(), on.put(small_model())
        train(Place(-1), source, optimizer_of(source), steps=1)
        v1.copyparams(model, source)
        model.cleargrads()
        v1.addgrads(model, source)
        lazy = on.put(L.Linear(None, 2))
        v1.copyparams(lazy, L.Linear(3, 2))
        functions = on.put(v1.FunctionSet(a=L.Linear(3, 2)))
        functions.copy_parameters_from([randn(2, 3), on.randn(2)])
        return contents(model), lazy.W, functions.parameters

    assert_same_on_both(compute)


def test_a_parameter_added_late_is_on_the_device_of_its_link():
    def compute(on):
        link = chainer.Link()
        v1.add_uninitialized_param(link, "W")
        v1.add_param(on.put(link), "W", (2, 3), initializer=chainer.initializers.Constant(2))
        return link.W

    assert_same_on_both(compute)


def test_values():
    def compute(on):
        x = v1.Variable(on.randn(2, 3), volatile="on")
        y = v1.matmul(x, on.randn(3)) / chainercompat.int32_batch_size(4, on.xp)
        return y, y.creator is None, v1.len_of(x), v1.argsort(x.data)

    assert_same_on_both(compute)


def optimizer_of(model, kind=None):
    optimizer = (kind or v1.Adam)()
    optimizer.setup(model)
    return optimizer


@pytest.mark.parametrize("parallel", [False, True])
def test_trainer(parallel, tmp_path):
    class Regressor(chainer.Chain):
        def __call__(self, x, t):
            loss = F.mean_squared_error(output(self.model, x), t)
            chainer.report({"loss": loss}, self)
            return loss

    def compute(on):
        model = on.put(Regressor(model=small_model()))
        data = list(zip(randn(16, 3), randn(16, 2)))
        batches, optimizer = v1.SerialIterator(data, 8), optimizer_of(model)
        if parallel:
            models = {"main": model, "second": copy.deepcopy(model)}
            devices = dict.fromkeys(models, on.device)
            updater = v1.ParallelUpdater(batches, optimizer, models=models, devices=devices)
        else:
            updater = v1.StandardUpdater(batches, optimizer, device=on.device)
        trainer = v1.Trainer(updater, (2, "epoch"), str(tmp_path))
        trainer.extend(v1.Evaluator(v1.SerialIterator(data, 8, False), model, device=on.device))
        trainer.extend(log := training.extensions.LogReport())
        trainer.extend(v1.snapshot())
        trainer.run()
        chainercompat.load_npz(tmp_path / "snapshot_iter_2", trainer)
        losses = [(row["main/loss"], row["validation/main/loss"]) for row in log.log]
        return losses, contents(model)

    assert_same_on_both(compute)


@pytest.mark.parametrize("kind", ["npz", "hdf5"])
@pytest.mark.parametrize("stock", [False, True])
def test_training_resumes_from_files_of_the_cpu(kind, stock, tmp_path):
    if kind == "hdf5":
        pytest.importorskip("h5py")
    adam = (chainer.optimizers if stock else v1).Adam

    def compute(on):
        saved, model = small_model(), on.put(small_model())
        saved_optimizer, optimizer = optimizer_of(saved, adam), optimizer_of(model, adam)
        train(Place(-1), saved, saved_optimizer)
        for source, target in (saved, model), (saved_optimizer, optimizer):
            getattr(chainer.serializers, f"save_{kind}")(str(tmp_path / "file"), source)
            getattr(chainercompat, f"load_{kind}")(tmp_path / "file", target)
        return train(on, model, optimizer)

    assert_same_on_both(compute)


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return io.BytesIO(file.getvalue())


def test_a_load_fills_a_lazy_link_and_takes_any_layout():
    def compute(on):
        link = on.put(L.Linear(None, 2))
        chainercompat.load_npz(npz(W=randn(3, 2).T, b=np.arange(2.0)), link)
        return link.W, link.b

    assert_same_on_both(compute)


def test_a_failed_load_is_taken_back():
    link = L.Linear(3, 2).to_gpu()
    before = link.W.data.tolist()
    with pytest.raises(ValueError, match="shape"):
        chainercompat.load_npz(npz(W=randn(2, 3), b=randn(5)), link)
    assert link.W.data.tolist() == before


def test_an_array_that_v1_pickled_on_a_gpu_returns_to_one():
    pickled = b"ccupy.core.core\narray\n(" + pickle.dumps(np.arange(2.0), 0)[:-1] + b"tR."
    loaded = chainercompat.load_pickle(pickled)
    assert (type(loaded), loaded.tolist()) == (cuda.ndarray, [0, 1])


def test_optimizer_state_is_made_on_the_gpu():
    link = L.Linear(3, 2).to_gpu()
    optimizer_of(link, chainer.optimizers.Adam)
    chainercompat.ensure_initialized_update_rule(link.W)
    assert {type(state) for state in link.W.update_rule.state.values()} == {cuda.ndarray}


def test_shared_memory_refuses_what_is_on_a_gpu():
    link = L.Linear(3, 2).to_gpu()
    with pytest.raises(ValueError, match=r"/W is on <CUDA Device 0>: call to_cpu\(\)"):
        async_.share_params_as_shared_arrays(link)
    for kind in (chainer.optimizers.Adam, v1.Adam):
        with pytest.raises(ValueError, match="is on <CUDA Device 0>"):
            async_.share_states_as_shared_arrays(optimizer_of(link, kind))


def test_sharing_is_seen_and_ended_on_a_gpu():
    link = L.Linear(3, 2).to_gpu()
    twin = link.copy()
    async_.assert_params_not_shared(link, copy.deepcopy(link))
    async_.assert_params_not_shared(link, L.Linear(3, 2))
    with pytest.raises(AssertionError, match="share /W"):
        async_.assert_params_not_shared(link, twin)
    async_.make_params_not_shared(twin)
    async_.assert_params_not_shared(link, twin)
    assert twin.W.data.tolist() == link.W.data.tolist()


def test_doctor_trains_on_the_gpu():
    command = [sys.executable, "-m", "chainercompat", "doctor"]
    report = subprocess.check_output(command, text=True)
    assert "GPU(s), with the right numbers" in report
