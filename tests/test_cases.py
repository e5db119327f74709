"""Whole v1 programs, each with the last line that it printed on real Chainer 1.24."""

import json
import shutil
from pathlib import Path

import pytest

from chainercompat.cli import main
from support import oracle

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/expected.json"))
every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def sources(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.py")}


def migrate(case, folder, *flags):
    shutil.copytree(case, folder)
    status = main(["migrate", str(folder), *flags])
    once = sources(folder)
    assert status in (0, 1)
    assert main(["migrate", str(folder), *flags]) == status
    assert sources(folder) == once
    return status


def assert_prints_the_same(case, folder, stack):
    expected = json.loads((case / "expected.json").read_text())
    oracle.assert_close(oracle.run_script(stack, folder / "main.py"), expected)


@every_case
@pytest.mark.parametrize(("target", "stack"), [("7", "today"), ("2", "2.1")])
def test_it_prints_what_it_printed_on_v1(case, target, stack, tmp_path):
    migrate(case, tmp_path / "src", "--target", target)
    assert_prints_the_same(case, tmp_path / "src", stack)


@every_case
def test_plain_prints_the_same_or_reports_manual_work(case, tmp_path):
    status = migrate(case, tmp_path / "src", "--plain")
    code = b"".join(sources(tmp_path / "src").values())
    assert b"import chainercompat" not in code
    assert b"from chainercompat" not in code
    if status == 0:
        assert_prints_the_same(case, tmp_path / "src", "today")
