"""`load_npz` and `load_hdf5` on files that this same Chainer saved."""

import io
import pickle

import numpy as np
import pytest

import chainercompat as cc

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L
from chainer import optimizers, serializers

MAJOR = int(chainer.__version__.split(".")[0])
X = np.arange(6, dtype="f").reshape(3, 2)


class Net(chainer.Chain):
    def __init__(self, in_size=2, out_size=3):
        super().__init__(
            a=L.Linear(in_size, 2), bn=L.BatchNormalization(2), z=L.Linear(2, out_size)
        )

    def __call__(self):
        return F.sum(self.z(self.bn(self.a(X), finetune=True)) ** 2)


def adam(model, steps=0):
    optimizer = optimizers.Adam(0.1)
    optimizer.setup(model)
    for _ in range(steps):
        optimizer.update(model)
    return optimizer


def contents(obj):
    serializer = serializers.DictionarySerializer()
    serializer.save(obj)
    return {key: np.asarray(value).tolist() for key, value in serializer.target.items()}


@pytest.fixture(params=["npz", "hdf5"])
def transfer(request, tmp_path):
    """Saves one object with Chainer and loads the file into another."""
    if request.param == "hdf5":
        pytest.importorskip("h5py")

    def transfer(saved, obj, **options):
        getattr(serializers, f"save_{request.param}")(str(tmp_path / "file"), saved)
        return getattr(cc, f"load_{request.param}")(tmp_path / "file", obj, **options)

    return transfer


@pytest.mark.parametrize("steps", [0, 3])
@pytest.mark.parametrize("steps_before_loading", [0, 2])
def test_training_goes_on_as_if_never_stopped(transfer, steps, steps_before_loading):
    first, second = adam(Net(), steps), adam(Net(), steps_before_loading)
    assert transfer(first.target, second.target) == ([], [])
    assert transfer(first, second) == ([], [])
    for optimizer in first, second:
        optimizer.update(optimizer.target)
    assert contents(second.target) == contents(first.target)


def test_a_lazy_link_is_filled_without_drawing_random_numbers(transfer):
    saved, lazy = Net(), Net(None)
    np.random.seed(0)
    transfer(saved, lazy)
    assert np.random.rand() == np.random.RandomState(0).rand()
    assert contents(lazy) == contents(saved)


@pytest.mark.skipif(MAJOR == 1, reason="v1 refuses to save a lazy link")
def test_a_file_with_a_lazy_link(transfer):
    saved, lazy = Net(None), Net(None)
    transfer(saved, lazy)
    assert lazy.a.W.data is None
    assert contents(lazy.z) == contents(saved.z)


def test_a_part_by_path(transfer):
    saved, part = Net(), L.Linear(2, 3, nobias=True)
    assert transfer(saved, part, path="z/") == ([], ["z/b"])
    np.testing.assert_array_equal(part.W.data, saved.z.W.data)


def test_a_lenient_load_reports_both_sides_and_leaves_a_working_optimizer(transfer):
    saved = chainer.Chain(z=L.Linear(2, 3), extra=L.Bias(shape=(1,)))
    model = Net(None)
    result = transfer(saved, model, strict=False)
    assert {"a/W", "bn/N"} <= set(result.missing) and result.unused == ["extra/b"]
    assert contents(model.z) == contents(saved.z)
    stepped, optimizer = adam(saved), adam(model)
    saved.zerograds()
    stepped.update()
    assert "a/b/m" in transfer(stepped, optimizer, strict=False).missing
    optimizer.update(model)
    assert np.isfinite(model().data)


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        (lambda: Net(out_size=1), ValueError, r"'z/.' in .*file is float32 of shape \(1,"),
        (lambda: chainer.Chain(a=L.Linear(2, 2), bn=L.BatchNormalization(2)), KeyError, "no 'z/"),
    ],
)
def test_a_failed_load_changes_nothing(transfer, wrong, error, message):
    saved, model, lazy = wrong(), Net(), Net(None)
    saved.bn.N = 7
    before = contents(model)
    for obj in model, lazy:
        with pytest.raises(error, match=message):
            transfer(saved, obj)
    assert contents(model) == before
    assert getattr(getattr(lazy.a, "W", None), "data", None) is None
    assert np.isfinite(lazy().data)
    pickle.dumps(model)


def test_an_optimizer_survives_a_failed_load(transfer):
    model, twin = Net(), Net()
    twin.copyparams(model)
    optimizer, other = adam(model), optimizers.MomentumSGD()
    other.setup(Net())
    other.update(other.target)
    with pytest.raises(KeyError):
        transfer(other, optimizer)
    optimizer.update(model)
    adam(twin, 1)
    assert contents(model) == contents(twin)


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file


def test_no_strict_warns_when_nothing_matches():
    with pytest.warns(UserWarning, match="nothing was loaded"):
        assert cc.load_npz_no_strict(npz(other=1), L.Linear(1, 1)) == (["W", "b"], ["other"])


def test_text_and_plain_objects_load():
    link = chainer.Link()
    link.add_persistent("text", "")
    link.add_persistent("table", {})
    cc.load_npz(npz(text="é".encode(), table={"a": [1, np.float32(2)]}), link)
    assert (link.text, link.table) == ("é", {"a": [1, 2]})


def test_an_object_array_runs_no_code(tmp_path):
    class Creates:
        def __reduce__(self):
            return open, (str(tmp_path / "created"), "w")

    with pytest.raises(ValueError, match="open, which only running code can rebuild"):
        cc.load_npz(npz(W=Creates(), b=[0.0]), L.Linear(1, 1))
    assert not (tmp_path / "created").exists()


@pytest.mark.parametrize("load", ["load_npz", "load_hdf5"])
def test_a_wrong_file_is_named(tmp_path, load):
    if load == "load_hdf5":
        pytest.importorskip("h5py")
    (tmp_path / "cut").write_bytes(npz(W=X).getvalue()[:-30])
    with pytest.raises(ValueError, match=r"cut is not an .* or is cut short"):
        getattr(cc, load)(tmp_path / "cut", Net())
    with pytest.raises(FileNotFoundError):
        getattr(cc, load)(tmp_path / "absent", Net())


def test_this_chainers_pickles_load_unchanged():
    model = Net()
    loaded = cc.load_pickle(pickle.dumps(model))
    assert type(loaded.bn) is L.BatchNormalization and contents(loaded) == contents(model)
