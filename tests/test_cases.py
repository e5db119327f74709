"""Whole v1 programs, each with the last line that it printed on real Chainer 1.24."""

import json
import shutil
from pathlib import Path

import pytest

from chainercompat.cli import main
from support import oracle

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/expected.json"))
SAME_UNDER_PLAIN = (Path(__file__).parent / "cases/same-under-plain.txt").read_text().split()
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


def stack_of_its_time(case):
    is_python2 = case.name.startswith("py2-") or case.name == "module-named-async"
    return "1.24-py2" if is_python2 else "1.24"


@every_case
def test_the_expected_line_is_what_v1_prints(case, tmp_path):
    shutil.copytree(case, tmp_path / "src")
    assert_prints_the_same(case, tmp_path / "src", stack_of_its_time(case))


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
    if case.name in SAME_UNDER_PLAIN:
        assert_prints_the_same(case, tmp_path / "src", "today")
    else:
        assert status == 1
        with pytest.raises(AssertionError):  # If it matches now, add it to the list.
            assert_prints_the_same(case, tmp_path / "src", "today")


def test_the_manual_gives_the_true_counts():
    figures = " ".join((Path(__file__).parents[1] / "docs/figures.md").read_text().split())
    assert set(SAME_UNDER_PLAIN) <= {case.name for case in CASES}
    assert f"holds {len(CASES)} small v1 programs" in figures
    assert f"Under `--plain`, {len(SAME_UNDER_PLAIN)} match" in figures
