"""Pickles that hold nothing of Chainer's."""

import datetime
import gzip
import io
import os
import pickle

import numpy as np
import pytest

from chainercompat import load_pickle

WRITE = """
    import cPickle, datetime
    with open('data.pkl', 'wb') as file:
        for protocol in 0, 1, 2:
            cPickle.dump({
                '猫': u'é', 'blob': '\\xff\\x00', 'day': datetime.date(2016, 1, 2),
                'floats': np.frombuffer('\\0\\0\\xc2\\xbf', 'f'), 'scalar': np.float64(-0.1),
                'objects': np.array(['犬', None]),
            }, file, protocol)
    show()
"""


def test_python_2_text_and_arrays_from_any_stream(run_here, tmp_path):
    run_here("1.24-py2", WRITE)
    data = (tmp_path / "data.pkl").read_bytes()
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    zipped = gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(data)))
    with open(reader, "rb") as pipe, open(tmp_path / "data.pkl") as text:
        for stream in io.BytesIO(data), zipped, pipe, text:
            for _ in range(3):
                got = load_pickle(stream)
                assert (got["猫"], got["day"]) == ("é", datetime.date(2016, 1, 2))
                assert got["blob"].encode(errors="surrogateescape") == b"\xff\0"
                assert (got["floats"].tolist(), got["scalar"]) == ([-1.515625], -0.1)
                assert got["objects"].tolist() == ["犬", None]
            with pytest.raises(EOFError):
                load_pickle(stream)
    assert load_pickle(data, encoding="bytes")[b"blob"] == b"\xff\0"
    assert load_pickle(data, encoding="latin1")["blob"] == "\xff\0"


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_python_3_pickles_load_as_they_are(protocol):
    array, *rest = load_pickle(pickle.dumps([np.eye(2), "é", b"\xff"], protocol))
    assert (array.tolist(), rest) == ([[1, 0], [0, 1]], ["é", b"\xff"])


def test_errors_are_those_of_pickle():
    with pytest.raises(ModuleNotFoundError, match="absent"):
        load_pickle(b"cabsent\nThing\n.")
    with pytest.raises(pickle.UnpicklingError, match="truncated"):
        load_pickle(pickle.dumps("text" * 9)[:-9])


def test_an_array_from_a_gpu_needs_no_cupy():
    sent = b"ccupy.core.core\narray\n(" + pickle.dumps(np.ones(2), 0)[:-1] + b"tR."
    assert load_pickle(sent).tolist() == [1, 1]
