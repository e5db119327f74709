"""Right programs are the same, and a fault that moves a number by over 1e-3 is caught.

VERIFY_PROGRAMS=200 tries that many right and spoiled programs, and every one of tests/cases.
"""

import os
import shutil
from pathlib import Path

import pytest

from support import oracle
from support.command import verify
from support.faults import FAULTS, SAVING, spoiled
from support.migration import migrate
from support.random_programs import random_program

COUNT = int(os.environ.get("VERIFY_PROGRAMS", "0"))
CASES = sorted(path.parent for path in Path(__file__).parents[1].glob("cases/*/expected.json"))
_QUICK = ("py2-package-and-cpickle", "load-hdf5-gru-and-batchnorm")
WITH_FILES = [case for case in CASES if case.name in _QUICK]
# Lets the oracle see the saved numbers too.
SHOWING = "\nprint(json.dumps([out, np.random.rand(), np.load('saved.npy').tolist()]))\n"


def numbers_in(value):
    if isinstance(value, (dict, list)):
        items = [value[key] for key in sorted(value)] if isinstance(value, dict) else value
        return [number for item in items for number in numbers_in(item)]
    return [] if isinstance(value, str) else [value]


@pytest.mark.parametrize("seed", range(COUNT or 2))
def test_a_right_program_is_the_same(tmp_path, seed):
    verdict = verify(tmp_path, random_program(seed) + SAVING)
    assert verdict["verdict"] == "same", verdict["summary"]


@pytest.mark.parametrize("case", CASES if COUNT else WITH_FILES, ids=lambda case: case.name)
def test_a_case_is_the_same(tmp_path, case):
    shutil.copytree(case, tmp_path / "src")
    verdict = verify(tmp_path, {})
    assert verdict["verdict"] == "same", verdict["summary"]


@pytest.mark.parametrize("seed", range(COUNT) or [*range(len(FAULTS)), 39, 74])
def test_a_fault_is_caught(tmp_path, seed):
    original = random_program(seed) + SAVING
    right = migrate(original, from_chainer=1).files["main.py"]
    wrong = spoiled(right, seed)
    expected = oracle.run("today", right + SHOWING)
    try:
        printed = oracle.run("today", wrong + SHOWING)
    except oracle.ProgramFailed:
        pytest.skip("this fault crashes the program")
    try:
        oracle.assert_close(numbers_in(printed), numbers_in(expected), rtol=1e-3)
    except AssertionError:
        assert verify(tmp_path, original, port=wrong)["verdict"] == "different"
    else:
        pytest.skip("this fault moves no number by over 1e-3")
