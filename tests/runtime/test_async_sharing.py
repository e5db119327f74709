"""What a worker process writes to a shared link or optimizer, its parent sees."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest

from chainercompat import Parameter, async_, init_scope, load_npz, namedpersistent, v1

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L
from chainer import optimizers

MAJOR = int(chainer.__version__.split(".")[0])
X = np.array([[1, 2], [3, 5], [-1, 0]], "f")
OPTIMIZERS = "SGD MomentumSGD NesterovAG AdaGrad AdaDelta RMSprop RMSpropGraves SMORMS3 Adam"


def in_worker(function):
    process = multiprocessing.get_context("fork").Process(target=function)
    process.start()
    process.join()
    assert process.exitcode == 0


def link_of(**arrays):
    link = chainer.Link()
    with init_scope(link):
        for name, array in arrays.items():
            setattr(link, name, Parameter(array))
    return link


def set_up(optimizer, link):
    optimizer.setup(link)
    return optimizer


def step(optimizer):
    for param in optimizer.target.params():
        param.grad = np.full_like(param.data, 0.5) + param.data
    optimizer.update()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("name", OPTIMIZERS.split())
@pytest.mark.parametrize("home", [optimizers, v1] if MAJOR > 1 else [optimizers])
def test_workers_in_turn_take_the_steps_of_one_process(home, name, dtype):
    shared, alone = (set_up(getattr(home, name)(), link_of(w=X.astype(dtype))) for _ in "ab")
    if hasattr(alone, "eps"):
        shared.eps = alone.eps = 1e-3
    async_.as_shared_objects((shared.target, shared))
    for _ in range(2):
        in_worker(lambda: step(shared))
    step(shared)
    for _ in range(3):
        step(alone)
    np.testing.assert_array_equal(shared.target.w.data, alone.target.w.data)
    assert type(shared.t) is int and shared.t == 3


def test_handles_are_flat_arrays_by_path():
    optimizer = set_up(optimizers.Adam(), chainer.ChainList(L.Linear(2, 3, initialW=X)))
    params, states = async_.as_shared_objects((optimizer.target, optimizer))
    assert params.keys() == states.keys() == {"/0/W", "/0/b"}
    assert states["/0/W"].keys() == {"m", "v"}
    assert params["/0/W"][:] == np.frombuffer(params["/0/W"], "f").tolist() == X.ravel().tolist()


def test_a_worker_attaches_objects_of_its_own():
    def build():
        optimizer = set_up(optimizers.Adam(), link_of(w=X.copy()))
        return optimizer.target, optimizer, multiprocessing.Value("i", 0)

    link, optimizer, counter = ours = build()
    shared = async_.as_shared_objects(ours)

    def work():
        _, optimizer, counter = async_.synchronize_to_shared_objects(build(), shared)
        step(optimizer)
        counter.value += 1

    in_worker(work)
    assert (link.w.data != X).all() and optimizer.t == counter.value == 1


def test_extracting_leaves_the_link_private_and_takes_plain_raw_arrays_back():
    link = link_of(w=X.copy())
    handles = async_.extract_params_as_shared_arrays(link)
    link.w.data += 1
    assert handles["/w"][0] == 1
    async_.set_shared_params(link, {"/w": multiprocessing.RawArray("f", range(6))})
    assert link.w.data.tolist() == [[0, 1], [2, 3], [4, 5]]


def test_batch_statistics_are_shared_through_resets_copies_and_loads(tmp_path):
    def build():
        return chainer.ChainList(chainer.Chain(bn=L.BatchNormalization(2)))

    model = build()
    norm = model[0].bn
    chainer.serializers.save_npz(str(tmp_path / "new"), model)
    async_.share_params_as_shared_arrays(model)
    for reset in norm.start_finetuning, lambda: load_npz(tmp_path / "new", model):
        model.copyparams(build())
        reset()
        in_worker(lambda: norm(X, finetune=True))
        assert norm.N == 1
        np.testing.assert_allclose(norm.avg_mean, X.mean(axis=0))


@pytest.mark.parametrize(
    ("before", "after"),
    [(0, 7), (0.5, 1.5), (False, True), (1j, 2j), (np.float16(1), 3), (np.array([True]), [False])],
)
def test_persistents_of_every_numeric_kind(before, after):
    link = chainer.Link()
    link.add_persistent("value", before)
    async_.share_params_as_shared_arrays(link)
    in_worker(lambda: setattr(link, "value", after))
    assert link.value.tolist() == after
    async_.make_params_not_shared(link)
    in_worker(lambda: setattr(link, "value", before))
    assert type(link.value) is type(before) and link.value == after


@pytest.mark.parametrize("value", ["text", None, [1]])
def test_other_persistents_stay_private_with_a_warning(value):
    link = link_of(w=X.copy(), empty=X[:0].copy())
    link.add_persistent("note", value)
    with pytest.warns(UserWarning, match="/note is a .*keeps its own"):
        assert async_.share_params_as_shared_arrays(link).keys() == {"/w", "/empty"}
    assert link.note is value


def test_tied_weights_stay_tied_in_and_out_of_shared_memory():
    array = X.copy()
    link = link_of(a=array, b=array, transposed=array.T, other=X.copy())
    for move in async_.share_params_as_shared_arrays, async_.make_params_not_shared:
        move(link)
        link.a.data[0, 1] += 1
        assert link.b.data is link.a.data
        np.testing.assert_array_equal(link.transposed.data, link.a.data.T)
        np.testing.assert_array_equal(link.other.data, X)


def test_one_parameter_under_two_names():
    def build():
        model = chainer.ChainList(L.Linear(2, 3, initialW=X), L.Linear(2, 3))
        model[1].W = model[0].W
        return set_up(optimizers.Adam(), model)

    shared, alone = build(), build()
    async_.as_shared_objects((shared.target, shared))
    for _ in range(2):
        in_worker(lambda: step(shared))
        step(alone)
    np.testing.assert_array_equal(shared.target[1].W.data, alone.target[1].W.data)


def test_sharing_twice_keeps_the_first_handles_alive():
    optimizer = set_up(optimizers.MomentumSGD(), link_of(w=X.copy()))
    params, states = async_.as_shared_objects((optimizer.target, optimizer))
    async_.as_shared_objects((optimizer.target, optimizer))
    step(optimizer)
    assert params["/w"][0] == optimizer.target.w.data[0, 0] != 1
    assert states["/w"]["v"][0] != 0


def test_copies_are_private_and_leave_the_original_shared():
    model = L.BatchNormalization(2)
    handles = async_.share_params_as_shared_arrays(model)
    shallow = model.copy()
    with pytest.raises(AssertionError, match="share /"):
        async_.assert_params_not_shared(model, shallow)
    async_.make_params_not_shared(shallow)
    assert b"chainercompat" not in pickle.dumps(model)
    for private in shallow, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
        async_.assert_params_not_shared(model, private)
        private(X, finetune=True)
        assert not any(value.any() for path, value in namedpersistent(model) if "var" not in path)
    model.gamma.data += 1
    assert handles["/gamma"][0] == 2


@pytest.mark.skipif(MAJOR < 4, reason="needs use_fp32_update")
def test_fp32_updates_build_on_each_others_steps():
    optimizer = set_up(optimizers.SGD(1), link_of(w=np.zeros(1, "float16")))
    optimizer.use_fp32_update()
    async_.as_shared_objects((optimizer.target, optimizer))
    step(optimizer)
    optimizer.target.w.grad[...] = 1
    in_worker(optimizer.update)
    optimizer.update()
    assert optimizer.target.w.data == -2.5


def test_an_optimizer_that_rebinds_the_parameter():
    class Halve(v1.GradientMethod if MAJOR > 1 else chainer.GradientMethod):
        def update_one_cpu(self, param, state):
            param.data = param.data / 2

    optimizer = set_up(Halve(), link_of(w=X.copy()))
    async_.share_params_as_shared_arrays(optimizer.target)
    in_worker(lambda: step(optimizer))
    np.testing.assert_array_equal(optimizer.target.w.data, X / 2)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"a": X, "b": X.T}, r"/b is float32 of shape \(2, 3\), but .* \(3, 2\)"),
        ({"a": X, "b": X.astype("d")}, "/b is float64"),
        ({"a": X}, r"no place for \['/b'\]"),
        ({"a": X, "b": X, "c": X}, r"lack \['/c'\]"),
    ],
)
def test_attaching_to_another_model_fails_and_changes_nothing(arrays, message):
    handles = async_.extract_params_as_shared_arrays(link_of(a=X * 2, b=X * 3))
    link = link_of(**{name: array.copy() for name, array in arrays.items()})
    with pytest.raises(ValueError, match=message):
        async_.set_shared_params(link, handles)
    np.testing.assert_array_equal(link.a.data, X)


class OnAnotherDevice:
    shape, device = (1,), "<Device 0>"


def test_what_cannot_be_shared_is_named():
    lazy = chainer.Chain(first=L.Linear(None, 2))
    adam = async_.extract_states_as_shared_arrays(set_up(optimizers.Adam(), link_of(w=X)))
    untied = async_.extract_params_as_shared_arrays(link_of(a=X * 2, b=X * 3))
    remote = chainer.Link()
    remote.add_persistent("mean", OnAnotherDevice())
    for obj, message in [
        (lazy, "uninitialized /first/W"),
        (set_up(optimizers.Adam(), lazy), "uninitialized /first/W"),
        (optimizers.Adam(), "setup"),
        (link_of(whole=X, row=X[0]), "overlap in part"),
        (remote, "/mean is on <Device 0>"),
        ([lazy], "cannot share a list"),
    ]:
        with pytest.raises(ValueError, match=message):
            async_.as_shared_objects(obj)
    with pytest.raises(ValueError, match="/w/ms"):
        async_.set_shared_states(set_up(optimizers.RMSprop(), link_of(w=X)), adam)
    with pytest.raises(ValueError, match="are tied"):
        async_.set_shared_params(link_of(a=X, b=X), untied)
    assert F.sum(lazy.first(X)).shape == ()
