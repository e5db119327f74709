"""The names that let one source run on every Chainer."""

import copy
import subprocess
import sys

import numpy as np
import pytest

import chainercompat as cc

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L
from chainer import optimizers

MAJOR = int(chainer.__version__.split(".")[0])
later_only = pytest.mark.skipif(MAJOR == 1, reason="v1 has no update rules")


def set_up(optimizer, link):
    optimizer.setup(link)
    return optimizer


def step(optimizer, link, x):
    link.cleargrads()
    F.sum(link(x) ** 2).backward()
    optimizer.update()


def test_importing_the_package_loads_neither_chainer_nor_numpy():
    code = "import sys, chainercompat; assert not {'chainer', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_public_name_resolves_and_no_other():
    assert sorted(cc._MODULE_OF) == sorted(cc.__all__)
    assert all(callable(getattr(cc, name)) for name in cc.__all__)
    assert not hasattr(cc, "load_nothing")


def test_array_unwraps_only_variables():
    data = np.ones(2, "f")
    assert cc.array(chainer.Variable(data)) is data
    assert cc.array(data) is data


class OtherInt(int):
    pass


@pytest.mark.parametrize("n", [4, OtherInt(4), np.int64(4), np.uint8(4), np.array(4), 4.0])
def test_batch_size_from_any_integer_divides_a_variable(n):
    size = cc.int32_batch_size(n)
    assert type(size) is np.int32
    quotient = (chainer.Variable(np.full(1, 2, "f")) / size).data
    assert quotient.dtype == np.float32 and quotient == 0.5


@pytest.mark.parametrize(
    ("n", "error"),
    [
        (2.5, ValueError),
        ("3", ValueError),
        (2**31, OverflowError),
        (np.int64(2**40), OverflowError),
    ],
)
def test_batch_size_refuses_what_it_would_change(n, error):
    with pytest.raises(error, match="batch size"):
        cc.int32_batch_size(n)


def test_lecun_normal_draws():
    np.random.seed(0)
    link = L.Convolution2D(2, 4, 3, initialW=cc.LeCunNormal(0.5))
    want = np.random.RandomState(0).normal(0, 0.5 / np.sqrt(18), (4, 2, 3, 3))
    np.testing.assert_array_equal(link.W.data, want.astype("f"))
    if MAJOR >= 3:
        np.random.seed(0)
        stock = L.Convolution2D(2, 4, 3, initialW=chainer.initializers.LeCunNormal(0.5))
        np.testing.assert_array_equal(link.W.data, stock.W.data)


def test_lecun_normal_has_a_dtype():
    assert L.Linear(2, 2, initialW=cc.LeCunNormal(dtype=np.float64)).W.dtype == np.float64
    with pytest.raises(ValueError, match="float32 array"):
        cc.LeCunNormal(dtype=np.float64)(np.empty((2, 2), "f"))


@pytest.mark.parametrize(
    ("initializer", "unscaled"),
    [
        (None, np.random.RandomState(0).normal(0, 0.5, (3, 4))),
        (2, np.full((3, 4), 2)),
        (np.arange(12.0).reshape(3, 4), np.arange(12.0).reshape(3, 4)),
        (chainer.initializers.Normal(2), np.random.RandomState(0).normal(0, 2, (3, 4))),
    ],
)
def test_init_weight_scales_without_a_root(initializer, unscaled):
    weights = np.empty((3, 4), "f")
    np.random.seed(0)
    cc.init_weight(weights, initializer, 0.25)
    np.testing.assert_allclose(weights, unscaled * 0.25, rtol=1e-6)


def test_namedpersistent_reaches_nested_links():
    model = chainer.ChainList(L.BatchNormalization(2), chainer.Chain(bn=L.BatchNormalization(2)))
    model.add_persistent("note", None)
    found = dict(cc.namedpersistent(model))
    names = ["N", "avg_mean", "avg_var"]
    assert list(found) == ["/note", *(f"/{at}/{name}" for at in ("0", "1/bn") for name in names)]
    assert found["/1/bn/avg_var"] is model[1].bn.avg_var


def test_gradient_methods_act_at_once_and_in_place():
    link = L.Linear(1, 1, initialW=2, initial_bias=10)
    optimizer = set_up(optimizers.SGD(), link)
    grad = link.W.grad
    link.W.grad[...], link.b.grad[...] = 3, 4
    assert cc.compute_grads_norm(optimizer) == 5
    cc.clip_grads(optimizer, 6)
    assert grad == 3
    cc.clip_grads(optimizer, 2.5)
    cc.weight_decay(optimizer, 0.5)
    assert (grad, link.b.grad) == (2.5, 7)


def test_gradient_methods_untangle_what_backward_left():
    link = chainer.Link(a=2, b=2, summed=2, unused=2)
    for param in link.params():
        param.data[...] = 1
    link.cleargrads()
    (F.sum((link.a + link.b) * 3) + F.sum(link.summed)).backward()
    cc.weight_decay(set_up(optimizers.SGD(), link), 0.5)
    grads = {name: param.grad[0] for name, param in link.namedparams()}
    assert grads == {"/a": 3.5, "/b": 3.5, "/summed": 1.5, "/unused": 0.5}


def test_early_state_changes_no_step_and_is_kept():
    x = np.ones((1, 2), "f")
    early = L.Linear(2, 2)
    late = copy.deepcopy(early)
    pairs = [(set_up(optimizers.Adam(), link), link) for link in (early, late)]
    for _ in range(3):
        cc.ensure_initialized_update_rule(early.W)
        assert MAJOR == 1 or early.W.update_rule.state["m"].shape == (2, 2)
        for pair in pairs:
            step(*pair, x)
    np.testing.assert_array_equal(early.W.data, late.W.data)


@later_only
def test_no_state_for_a_parameter_without_a_shape():
    link = L.Linear(None, 2)
    optimizer = set_up(optimizers.Adam(), link)
    with pytest.raises(ValueError, match="'W' has no shape"):
        cc.ensure_initialized_update_rule(link.W)
    step(optimizer, link, np.ones((1, 3), "f"))
    assert link.W.update_rule.state["m"].shape == (2, 3)


@pytest.mark.skipif(MAJOR < 4, reason="needs use_fp32_update")
def test_fp32_update_gets_fp32_state():
    link = L.Linear(2, 2, initialW=cc.LeCunNormal(dtype=np.float16))
    set_up(optimizers.MomentumSGD(), link).use_fp32_update()
    cc.ensure_initialized_update_rule(link.W)
    assert link.W.update_rule.state["v"].dtype == np.float32


class Scaled(chainer.Chain):
    def __init__(self):
        super().__init__()
        with cc.init_scope(self):
            self.inner = L.Linear(2, 2)
            self.gain = cc.Parameter(2, (1, 2))
            self.given = cc.Parameter(np.ones((1, 2), "f"))
            self.lazy = cc.Parameter(cc.LeCunNormal())
        self.outside = L.Linear(2, 2)

    def __call__(self, x):
        if self.lazy.data is None:
            self.lazy.initialize(x.shape)
        return self.inner(x) * self.gain + self.given + self.lazy


def test_init_scope_registers_what_is_then_trained():
    model = copy.deepcopy(Scaled())
    step(set_up(optimizers.MomentumSGD(), model), model, np.ones((1, 2), "f"))
    params = dict(model.namedparams())
    assert set(params) == {"/inner/W", "/inner/b", "/gain", "/given", "/lazy"}
    assert all(np.isfinite(param.data).all() for param in params.values())
    assert (model.gain.data != 2).all() and (model.given.data != 1).all()


def test_init_scope_refuses_a_link_on_a_chain_list():
    model = chainer.ChainList()
    with pytest.raises(TypeError), cc.init_scope(model):
        model.child = L.Linear(1, 1)


def test_train_mode_reaches_dropout_and_batch_normalization():
    x = chainer.Variable(np.arange(1, 41, dtype="f").reshape(20, 2))
    norm = L.BatchNormalization(2)
    with cc.using_config("train", False):
        np.testing.assert_array_equal(F.dropout(x).data, x.data)
        norm(x)
        assert not norm.avg_mean.any()
        with cc.using_config("train", True):
            assert not F.dropout(x, 0.9).data.all()
    norm(x)
    assert norm.avg_mean.all()


def test_other_settings():
    link, x = L.Linear(2, 2), np.ones((1, 2), "f")
    with cc.using_config("enable_backprop", False), cc.using_config("use_cudnn", "never"):
        assert link(x).creator is None
    with cc.using_config("debug", True):
        assert chainer.is_debug()
    with cc.using_config("type_check", False):
        assert link(x.astype("d")).shape == (1, 2)
    assert link(x).creator is not None and not chainer.is_debug()


@pytest.mark.skipif(MAJOR > 1, reason="later versions take any name")
def test_a_setting_that_v1_cannot_honour_is_an_error():
    with pytest.raises(ValueError, match="'dtype'"):
        cc.using_config("dtype", np.float16)
