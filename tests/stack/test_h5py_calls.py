"""An HDF5 file is followed into the functions that write to it and read from it."""

import pytest

from support import oracle
from support.migration import assert_untouched, migrate


def test_a_file_is_followed_into_another_module():
    helpers = (
        "def store(group, x):\n    group['x'] = x\ndef fetch(group):\n    return group['x'].value\n"
    )
    body = """
        import h5py
        from helpers import fetch, store
        with h5py.File('data.h5') as file:
            store(file, [1, 2])
        show(fetch(h5py.File('data.h5')))
    """
    migrated = migrate({"main.py": oracle.program(body), "helpers.py": helpers})
    assert oracle.run("today", migrated.files) == [[1, 2]]
    assert migrated.text.count("mode=") == 1


@pytest.mark.parametrize(
    "write", ["f.attrs['n'] = 1", "del f['x']", "f['x'].resize(3, 0)", "f.attrs.create('n', 1)"]
)
def test_each_kind_of_write_brings_the_mode_back(write):
    assert "mode=" in migrate(f"import chainer, h5py\nf = h5py.File(path)\n{write}\n").text


def test_a_function_that_only_reads_changes_nothing():
    body = """
        import h5py
        def copy(source, target):
            target['x'] = source['x'][:]
            return target.value
        copy(h5py.File(path), table)
        copy(table, h5py.File(path)['x'][:])
    """
    assert_untouched(body, select="h5py-calls")
