"""Whole programs whose folder's name says what `verify` has to answer."""

import shutil
from pathlib import Path

import pytest

from support.command import verify

PROGRAMS = sorted(Path(__file__).with_name("data").iterdir())
FIRST_DIFFERENCES = {
    "wrong-clipping-threshold": ("gradients", "Net/a/W"),
    "wrong-saved-statistics": ("statistics", "Net/norm/avg_mean"),
    "wrong-written-image": ("written", "out.png"),
}


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_verdict(program, tmp_path):
    folder = shutil.copytree(program, tmp_path / "program")
    if program.name.startswith("right-"):
        verdict = verify(folder, {})
        assert verdict["verdict"] == "same", verdict
    else:
        first = verify(folder, {}, port={"unused": ""})["first_difference"]
        assert (first["kind"], first["name"]) == FIRST_DIFFERENCES[program.name]
