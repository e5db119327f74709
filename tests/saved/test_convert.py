"""`chainercompat convert` on wrong, hostile and very old files."""

import gzip
import io
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from chainercompat.cli import main

CASES = Path(__file__).parents[1] / "cases"
PICKLED = (CASES / "py2-load-pickled-model/net.pkl").read_bytes()
NPZ = (CASES / "load-npz-and-resume-adam/mlp.state").read_bytes()
HDF5 = (CASES / "load-hdf5-gru-and-batchnorm/reader.h5").read_bytes()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def convert(data, new="new"):
    Path("old").write_bytes(data)
    return main(["convert", "old", new])


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


class CreatesAFile:
    def __reduce__(self):
        return open, ("created", "w")


BAD = {
    "empty": (b"", "cut short"),
    "text": (b"Not a model.\n", "no npz, HDF5 or pickle file"),
    "cut pickle": (PICKLED[:-20], "cut short"),
    "cut npz": (NPZ[:-20], "cut short"),
    "damaged npz": (NPZ[:60] + bytes(20) + NPZ[80:], "cannot read"),
    "cut HDF5": (HDF5[:999], "cut short"),
    "other pickle": (pickle.dumps({"a": 1}), "no Chainer model"),
    "later pickle": (pickle.dumps(SimpleNamespace(_params={"W"})), "v4.load_pickle"),
    "hostile pickle": (pickle.dumps(CreatesAFile()), "no Chainer model"),
    "hostile npz": (npz(W=CreatesAFile()), "only running code can rebuild"),
    "SGD": (npz(t=3, epoch=0), "--model"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_an_error_and_leaves_nothing(name, capsys):
    data, message = BAD[name]
    assert convert(data) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["old"]


@pytest.mark.parametrize("data", [NPZ, PICKLED], ids=["npz", "pickle"])
def test_random_damage_never_ends_in_a_traceback(data):
    random = np.random.default_rng(0)
    statuses = set()
    for position in random.integers(len(data), size=100):
        statuses.add(convert(data[:position] + data[position + 1 :]))
    assert 2 in statuses and statuses <= {0, 2}


def test_the_input_is_never_overwritten(capsys):
    Path("link").symlink_to("old")
    assert convert(NPZ, "old") == convert(NPZ, "link") == 2
    assert "never overwritten" in capsys.readouterr().err
    assert Path("old").read_bytes() == NPZ


def test_missing_paths(capsys):
    assert main(["convert", "absent", "new"]) == convert(NPZ, "nowhere/new") == 2
    errors = capsys.readouterr().err
    assert "absent" in errors and "no folder nowhere" in errors
    assert "Errno" not in errors


def test_a_folder_is_no_destination(capsys):
    assert convert(NPZ, ".") == 2
    assert ". is a folder" in capsys.readouterr().err


def test_the_suffix_of_another_format_is_refused(capsys):
    assert convert(NPZ, "m.onnx") == 2
    assert "m.onnx would not be an ONNX model" in capsys.readouterr().err
    assert not Path("m.onnx").exists()


def test_a_gzipped_pickle():
    assert convert(gzip.compress(PICKLED)) == 0
    assert np.load("new")["conv/W"].shape == (2, 1, 3, 3)


def test_converting_twice_changes_nothing_more():
    assert convert((CASES / "load-trainer-snapshot/snapshot_iter_6").read_bytes()) == 0
    assert main(["convert", "new", "newer"]) == 0
    once, twice = (dict(np.load(name, allow_pickle=True)) for name in ("new", "newer"))
    np.testing.assert_equal(twice, once)


def test_a_function_set_from_before_links():
    def instance(module, name, state):
        return f"(i{module}\n{name}\n".encode() + state + b"b"

    def plain(value):
        return pickle.dumps(value, 0)[:-1]

    linear = instance("chainer.functions.linear", "Linear", plain({"W": np.eye(2), "b": None}))
    statistics = plain({"gamma": np.ones((1, 2, 1)), "N": [3]})
    norm = instance("chainer.functions.batch_normalization", "BatchNormalization", statistics)
    members = b"(Vl\n" + linear + b"Vbn\n" + norm + b"d"
    assert convert(instance("chainer.function_set", "FunctionSet", members) + b".") == 0
    found = {key: array.tolist() for key, array in np.load("new").items()}
    assert found == {"l/W": [[1, 0], [0, 1]], "bn/gamma": [1, 1], "bn/N": 3}
