"""Binary data that Python 2 pickled as `str`."""

import textwrap

import pytest

from support.migration import assert_same_numbers, assert_untouched

# What Python 2 writes for {'blocks': ['\x89\x00\xc3\xa9', 'abcd']}.
LOADING = r"""
import base64, cPickle, cStringIO, io, struct
saved = cPickle.loads(base64.b64decode('gAJ9VQZibG9ja3NdKFUEiQDDqVUEYWJjZGVzLg=='))
"""


def test_binary_data_from_a_pickle_reaches_its_readers():
    body = """
        def numbers(block):
            return np.fromstring(block, np.uint8), struct.unpack('<H', block[2:])
        for block in saved['blocks']:
            show(numbers(block), list(bytearray(io.BytesIO(block).read())))
            show(struct.unpack('<I', cStringIO.StringIO(block).read()))
    """
    source = LOADING + textwrap.dedent(body)
    assert assert_same_numbers(source, reference="1.24-py2", from_python=2).manual == []


@pytest.mark.parametrize(
    "body",
    [
        "io.BytesIO(file.read(saved['size']))",
        "np.fromstring(saved['row'], sep=' ')",
        "lines = [line for line in cStringIO.StringIO(saved['text'])]",
    ],
)
def test_text_and_other_data_are_left_alone(body):
    assert_untouched(f"{LOADING}{body}\n", select="pickled-bytes", from_python=2)
