"""The commands of docs/walkthrough.md work, and print what the page says that they print."""

import math
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import pytest

from chainercompat.environments import host
from chainercompat.environments.processes import uv

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/walkthrough.md").read_text()
# `set_up` does what these do, with this checkout in the place of a built copy. A copy would have
# `verify` build its environments anew. tests/stack/test_install.py installs a real wheel.
SET_UP = """\
python3 -m venv venv
source venv/bin/activate
pip install './chainercompat[export]'
"""
END = "<end of command>"
DECIMAL = r"\d+\.\d+(?:e-\d+)?"


class Step(NamedTuple):
    command: str
    output: str
    status: int = 0


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def steps():
    """A command is to end with 0, unless the page goes on to show its status."""
    found = []
    for part in re.split(r"^\$ ", "".join(blocks("console")), flags=re.MULTILINE)[1:]:
        command, _, output = part.partition("\n")
        if command == "echo $?":
            found[-1] = found[-1]._replace(status=int(output))
        else:
            found.append(Step(command, output))
    return found


def says(printed, quoted):
    """`...` stands for any text. Wrapping, rounding and the version of Python are free."""
    printed, quoted = (re.sub(r"Python 3\.\d+", "Python 3", text) for text in (printed, quoted))
    numbers, pieces = [], []
    for piece in quoted.split("..."):
        # A number with a second point is a version, and has to be exact.
        parts = re.split(rf"(?<![\d.])({DECIMAL})(?!\.?\d)", " ".join(piece.split()))
        numbers += parts[1::2]
        pieces.append(f"({DECIMAL})".join(map(re.escape, parts[::2])))
    match = re.fullmatch(".*?".join(pieces), " ".join(printed.split()))
    return bool(match) and all(
        math.isclose(float(got), float(want), rel_tol=0.03, abs_tol=1e-4)
        for got, want in zip(match.groups(), numbers)
    )


def set_up(folder):
    left_by_runs = shutil.ignore_patterns("__pycache__", "*.npz")
    shutil.copytree(ROOT / "examples", folder / "chainercompat/examples", ignore=left_by_runs)
    declared = metadata.requires("chainercompat")
    extra = [line.partition(";")[0] for line in declared if re.search("extra == .export.", line)]
    uv("make", "venv", f"--python={sys.executable}", folder / "venv")
    uv("fill", "pip", "install", f"--python={folder / 'venv'}", host.write_wheel(folder), *extra)


@pytest.mark.skipif(sys.platform == "win32", reason="`verify` needs Linux or macOS")
def test_every_command_in_one_shell(tmp_path):
    assert blocks("sh") == [SET_UP]
    set_up(tmp_path)
    script = ["source venv/bin/activate", "exec 2>&1"]
    script += [f'{step.command}\necho "$?{END}"' for step in steps()]
    transcript = subprocess.check_output(
        ["bash", "-c", "\n".join(script)],
        cwd=tmp_path,
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        text=True,
    )
    results = re.findall(rf"(.*?)(\d+){END}\n", transcript, re.DOTALL)
    assert len(results) == len(steps())
    for step, (printed, status) in zip(steps(), results):
        assert int(status) == step.status, f"$ {step.command}\n{printed}"
        assert says(printed, step.output), f"$ {step.command}\n{printed}"
    assert "<polyline" in (tmp_path / "shapes/report.html").read_text()
    assert (tmp_path / "shapes/model.onnx").is_file()


@pytest.mark.parametrize(
    ("printed", "is_said"),
    [
        ("loss 0.551 at\nstep 1, and more on 7.8.1", True),
        ("loss 0.515 at step 1, on 7.8.1", False),
        ("loss 0.550 at step 2, on 7.8.1", False),
        ("loss 0.550 at step 1, on 7.8.0", False),
        ("loss 0.550 at step 1, on 7.8.1 and more", False),
    ],
)
def test_only_wrapping_rounding_and_marked_gaps_are_free(printed, is_said):
    assert says(printed, "loss 0.550 at step 1, ... on 7.8.1\n") is is_said
