"""v1 programs that hide what they do from an analysis, each with the line that it printed on 1.24.

Each folder of `cases-dynamic` must print that line after `migrate` and under `run`. One that cannot
holds `reported.txt` instead: a `path:line: rule` for each manual finding that it must get.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

from chainercompat.cli import main
from support import oracle
from support.command import chainercompat, contents

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases-dynamic/*/expected.json"))
REPORTED = [case for case in CASES if (case / "reported.txt").exists()]
MATCHING = [case for case in CASES if case not in REPORTED]


def each_of(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


@pytest.fixture
def folder(case, tmp_path, monkeypatch):
    shutil.copytree(case, tmp_path / "src")
    monkeypatch.chdir(tmp_path / "src")
    return tmp_path / "src"


def expected(case):
    return json.loads((case / "expected.json").read_text())


@each_of(CASES)
def test_the_expected_line_is_what_v1_prints(case, folder):
    stack = "1.24-py2" if case.name.startswith("py2-") else "1.24"
    oracle.assert_close(oracle.run_script(stack, folder / "main.py"), expected(case))


@each_of(MATCHING)
def test_it_prints_the_same_after_migrate(case, folder):
    status = main(["migrate", "."])
    once = contents(folder)
    assert status in (0, 1)
    assert main(["migrate", "."]) == status
    assert contents(folder) == once
    oracle.assert_close(oracle.run_script("today", folder / "main.py"), expected(case))


@each_of(MATCHING)
def test_it_prints_the_same_under_run(case, folder, tmp_path):
    environment = {**os.environ, "CHAINERCOMPAT_CACHE_DIR": str(tmp_path / "cache")}
    done = chainercompat("run", "main.py", python=oracle.python_of("today"), env=environment)
    assert done.returncode == 0, done.stderr
    oracle.assert_close(json.loads(done.stdout.splitlines()[-1]), expected(case))


@each_of(REPORTED)
def test_it_is_reported_at_the_line_that_is_responsible(case, folder, capsys):
    assert main(["migrate", ".", "--format", "json"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    manual = {
        f"{Path(each['path']).as_posix()}:{each['line']}: {each['rule']}"
        for each in findings
        if each["tier"] == "manual"
    }
    wanted = set((case / "reported.txt").read_text().splitlines())
    assert wanted
    assert wanted <= manual
