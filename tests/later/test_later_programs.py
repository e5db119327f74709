"""Programs for Chainer 2 to 6 print the same numbers on their release and, migrated, today."""

import json
import os
import shutil
from pathlib import Path

import pytest

from chainercompat.cli import main
from chainercompat.migration.engine.registry import rules
from support import oracle
from support.later_programs import later_program
from support.migration import migrate

CASES = sorted((Path(__file__).parents[1] / "cases-later").glob("v?-*"))
SEEDS = range(int(os.environ.get("RANDOM_PROGRAMS", "5")))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_prints_what_its_release_printed(case, tmp_path):
    release, folder = int(case.name[1]), tmp_path / "src"
    expected = json.loads((case / "expected.json").read_text())
    shutil.copytree(case, folder)
    oracle.assert_close(oracle.run_script(oracle.STACK_OF[release], folder / "main.py"), expected)
    assert main(["migrate", str(folder), "--from", str(release)]) in (0, 1)
    oracle.assert_close(oracle.run_script("today", folder / "main.py"), expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("release", range(2, 7))
def test_a_random_program_prints_what_its_release_printed(release, seed):
    program = later_program(release, seed)
    migrated = migrate(program, from_chainer=release)
    real = oracle.run(oracle.STACK_OF[release], program)
    oracle.assert_close(oracle.run("today", migrated.files), real, 1e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_code_for_chainer_7_gets_no_edit_of_a_chainer_rule(seed):
    program = later_program(6, seed)
    topics = {rules()[each.rule].topic for each in migrate(program, from_chainer=7).findings}
    assert topics <= {"stack"}
