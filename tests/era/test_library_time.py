from datetime import date

import pytest

from chainercompat.migration.project import load_project

SKLEARN_0_20 = ("0.20", date(2018, 9, 25))


@pytest.mark.parametrize(
    ("chainer", "requirement", "is_older"),
    [
        ("3.5.0", "", True),
        ("5.4.0", "", False),
        ("5.4.0", "scikit_learn==0.19.1", True),
        ("5.4.0", "scikit-learn==0.19.*", True),
        ("5.4.0", "scikit-learn<0.20", True),
        ("3.5.0", "scikit-learn==0.20rc1", False),
        ("3.5.0", "scikit-learn>=0.20", False),
        ("3.5.0", "scikit-learn>=0.17", True),
        ("5.4.0", "scikit-learn>=0.17", False),
    ],
)
def test_a_library_is_dated_by_its_pin_or_else_by_chainer(tmp_path, chainer, requirement, is_older):
    (tmp_path / "requirements.txt").write_text(f"chainer=={chainer}\n{requirement}\n")
    (tmp_path / "main.py").write_text("import chainer\n")
    (era,) = load_project(tmp_path).engine.eras.values()
    assert era.library("scikit-learn").predates(*SKLEARN_0_20) is is_older
