"""The files that a program writes are compared by what they hold."""

import json
import pickle
import sys
import types
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

from chainercompat.verify.clocks import Clocks
from chainercompat.verify.differences import Tally
from chainercompat.verify.events import Recording
from chainercompat.verify.explaining import agreement
from chainercompat.verify.sides import Side
from chainercompat.verify.written.comparing import FileComparison
from support.command import verify
from support.oracle import program

VALUES = np.random.RandomState(0).randn(50, 40).astype("f")
PICTURE = np.add.outer(np.arange(40), np.arange(64) * 3).astype(np.uint8)
ROUNDED = PICTURE + (np.random.RandomState(0).rand(40, 64) < 0.3).astype(np.uint8)
HERE = types.SimpleNamespace(
    python=Path(sys.executable), versions=lambda: dict.fromkeys(("h5py", "numpy", "pillow"))
)


def changed(array, index, by):
    array = array.copy()
    array[index] += by
    return array


def save_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)


WRITERS = {
    ".npy": np.save,
    ".npz": lambda path, arrays: np.savez(path, **arrays),
    ".h5": save_hdf5,
    ".png": lambda path, pixels: Image.fromarray(pixels).save(path),
    ".jpg": lambda path, pixels: Image.fromarray(pixels).save(path),
    ".json": lambda path, content: path.write_text(json.dumps(content, indent=1)),
    ".pkl": lambda path, content: path.write_bytes(pickle.dumps(content, 0)),
}


def compare(folder, ours, theirs):
    """Each side is a dict from a file's name to its content."""
    recordings, sides, tally = [], [], Tally()
    for role, files in (("src", ours), ("port", theirs)):
        (folder / role).mkdir()
        for name, content in files.items():
            (folder / role / name).parent.mkdir(exist_ok=True)
            WRITERS.get(Path(name).suffix, Path.write_text)(folder / role / name, content)
        written = {folder / role / name: folder / role / name for name in files}
        recordings.append(Recording(folder, 0, written=written))
        sides.append(Side(role, folder / role, set()))
    excused = Clocks(sides[0]).excuses
    FileComparison(tuple(recordings), tuple(sides), tally, excused).run(HERE)
    return tally


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("a.npy", VALUES, VALUES * np.float32(1 + 2e-6)),
        ("a.npy", np.array([np.nan, np.inf, 1]), np.array([np.nan, np.inf, 1], "f")),
        ("a.npz", {"l1/W": VALUES, "elapsed_time": 3.0}, {"first/W": VALUES, "elapsed_time": 1.0}),
        ("a.h5", {"W": VALUES, "log": '[{"loss": 0.5}]'}, {"W": VALUES, "log": '[{"loss": 0.50}]'}),
        ("a.png", PICTURE, ROUNDED),
        ("a.jpg", PICTURE, ROUNDED),
        ("a.json", [{"loss": 0.25, "elapsed_time": 1.5}], [{"elapsed_time": 9, "loss": 0.2500001}]),
        ("a.csv", "epoch,loss,time\n1,0.500000,3.2\n", "epoch,loss,time\r\n1,0.500001,1.1\r\n"),
        ("a.txt", "2016-01-02 03:04:05 loss 0.123456789012", "2026-01-01 00:00:00 loss 0.12345678"),
    ],
)
def test_same(tmp_path, name, ours, theirs):
    tally = compare(tmp_path, {name: ours}, {name: theirs})
    assert (tally.differences, tally.files, tally.not_compared) == ([], 1, {})
    assert tally.values


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "place"),
    [
        ("a.npy", VALUES, changed(VALUES, (7, 3), 2e-3), "[7, 3]"),
        ("a.npy", VALUES, VALUES * np.float32(1.0003), " at "),
        ("a.npy", np.array([1000, 0.5]), np.array([1000, 0.505]), "[1]"),
        ("a.npy", np.array([[1e5, 0.5], [2e5, 0.3]]), np.array([[1e5, 0.5], [2e5, 0.4]]), "[1, 1]"),
        ("a.npy", VALUES, VALUES.T, "shape (50, 40)"),
        ("a.npy", np.array([1.0, 2]), np.array([1, np.nan]), "[1]"),
        ("a.npy", np.arange(9, dtype=np.uint8), changed(np.arange(9, dtype=np.uint8), 2, 1), "[2]"),
        ("a.npz", {"x": VALUES, "y": VALUES + 1}, {"x": VALUES}, "saved"),
        ("a.npz", {"l1/W": VALUES}, {"first/W": VALUES * 2}, " at "),
        ("a.h5", {"n/count": 100000}, {"n/count": 100001}, "100000"),
        ("a.png", PICTURE, changed(PICTURE, (3, 4), 2), "[3, 4]"),
        ("a.png", PICTURE // 100, changed(PICTURE // 100, slice(9), 1), " at "),
        ("a.jpg", PICTURE, changed(PICTURE, (slice(8), slice(8)), 20), " at "),
        ("a.jpg", PICTURE, PICTURE + 4, " at "),
        ("a.json", {"scores": [0.5, 0.25]}, {"scores": [0.5, 0.26]}, "0.25"),
        ("a.csv", "epoch,time,loss\n1,3.2,0.5\n", "epoch,time,loss\n1,3.2,0.6\n", "0.5"),
        ("a.csv", "step,speed\n1,2.5\n", "step,speed\n1,3.5\n", "2.5"),
        ("a.json", {"eta": 0.1}, {"eta": 0.2}, "0.1"),
        ("a.npz", {"eta": 0.1}, {"eta": 0.2}, "0.1"),
        ("a.csv", "1,0.5\n2,0.4\n", "1,0.5\n", "2"),
    ],
)
def test_different(tmp_path, name, ours, theirs, place):
    first = compare(tmp_path, {name: ours}, {name: theirs}).differences[0]
    assert first.subject.startswith(name) and place in first.original


def test_a_saved_patch_of_the_source_is_no_result(tmp_path):
    tally = compare(tmp_path, {"git.txt": "diff --git a/m b/m\n@@ -1,3 +1,4 @@"}, {"git.txt": ""})
    assert (tally.differences, tally.not_compared) == ([], {"git.txt": "a patch"})


def test_what_cython_generates_is_no_result(tmp_path):
    ours, theirs = ({"a.c": f"/* Generated by Cython {it} */\nint a = {it};"} for it in (0.2, 3.1))
    tally = compare(tmp_path, ours, theirs)
    assert (tally.differences, list(tally.not_compared)) == ([], ["a.c"])


def test_many_files_of_one_kind_do_not_crowd_another_out_of_the_verdict(tmp_path):
    ours, theirs = (
        {**{f"{number}.pkl": [tag] for number in range(9)}, "tags.txt": tag} for tag in "BO"
    )
    assert agreement(compare(tmp_path, ours, theirs), False, ()).endswith(
        "0.pkl and 8 more in --format json (a pickle), the words in tags.txt (they differ)"
    )


def test_an_array_that_is_too_small_to_judge_is_named(tmp_path):
    tally = compare(tmp_path, {"a.npy": VALUES * 1e-7}, {"a.npy": VALUES * 2e-7})
    assert (tally.differences, list(tally.not_compared)) == ([], ["a.npy"])


def test_files_are_paired_across_names_that_hold_a_time_or_a_loss(tmp_path):
    ours = {"20160102/log.txt": "1", "20160102/m_0.31.npy": VALUES, "20160102/m_0.52.npy": -VALUES}
    theirs = {"20260304/log.txt": "1", "20260304/m_0.32.npy": VALUES, "20260304/m_0.5.npy": -VALUES}
    tally = compare(tmp_path, ours, theirs)
    assert (tally.differences, tally.files) == ([], 3)
    assert tally.not_compared["the name of 20160102/m_0.31.npy"] == "it differs"


def test_a_missing_file_differs_and_an_extra_or_unreadable_one_is_named(tmp_path):
    tally = compare(tmp_path, {"a.npy": VALUES, "m.pkl": [1.0]}, {"m.pkl": [2.0], "b.txt": "1"})
    assert [(it.subject, it.candidate) for it in tally.differences] == [("a.npy", "not written")]
    assert tally.not_compared == {"m.pkl": "a pickle", "b.txt": "the original does not write it"}


@pytest.mark.parametrize("python", ["python2", "python3"])
def test_all_that_a_trainer_writes(tmp_path, python):
    main = program("""
        import json, logging, os, shutil, time
        import matplotlib
        start = time.time()
        model = L.Classifier(L.Linear(3, 2))
        optimizer = optimizers.MomentumSGD()
        optimizer.setup(model)
        data = chainer.datasets.TupleDataset(randn(8, 3), np.zeros(8, 'i'))
        updater = training.StandardUpdater(iterators.SerialIterator(data, 4), optimizer)
        trainer = training.Trainer(updater, (3, 'epoch'), out='result')
        trainer.extend(extensions.LogReport())
        trainer.extend(extensions.ExponentialShift('lr', 0.5), trigger=(1, 'epoch'))
        trainer.extend(extensions.dump_graph('main/loss'))
        trainer.extend(extensions.PlotReport(['main/loss'], file_name='loss.png'))
        trainer.extend(extensions.snapshot(), trigger=(3, 'epoch'))
        trainer.run()
        serializers.save_npz('result/optimizer', optimizer)
        shutil.copy(__file__, 'result')
        with open('result/environ.txt', 'w') as variables:
            json.dump(dict(os.environ), variables)
        logging.basicConfig(filename='result/run.log', format='%(lineno)d %(message)s')
        logging.error('took no more than %d updates', updater.iteration)
        with open('result/notes.txt', 'w') as notes:
            notes.write('%r\\n%s' % (time.time() - start, open(__file__).read()))
    """)
    verdict = verify(tmp_path, main, command=(python, "main.py"))
    assert verdict["verdict"] == "same", verdict
    assert verdict["files_compared"] == 5
    assert "result/loss.png (a plot)" in verdict["summary"]
    assert {"what": "result/cg.dot", "why": "a drawing or a page"} in verdict["not_compared"]


@pytest.mark.parametrize(("data", "expected"), [("b''", "same"), ("b'0'", "different")])
def test_an_hdf5_file_that_is_only_opened_to_append_is_no_result(tmp_path, data, expected):
    reading = {"main.py": program("print(1)"), "in.h5": b"\x89HDF\r\n"}
    appending = {**reading, "main.py": program(f"open('in.h5', 'ab').write({data})\nprint(1)")}
    assert verify(tmp_path, appending, port=reading)["verdict"] == expected


def test_a_file_outside_the_project_is_compared_too(tmp_path):
    main = program(f"np.save('{tmp_path}/elsewhere.npy', randn(3) * SCALE)")
    verdict = verify(tmp_path, main.replace("SCALE", "1"), port=main.replace("SCALE", "2"))
    assert verdict["first_difference"]["name"] == "../elsewhere.npy"


def test_weights_that_change_after_the_last_call_are_compared(tmp_path):
    main = program("link = L.Linear(2, 2)\nlink(randn(1, 2))\nlink.W.data *= SCALE")
    verdict = verify(tmp_path, main.replace("SCALE", "1"), port=main.replace("SCALE", "2"))
    assert verdict["first_difference"]["kind"] == "final"
