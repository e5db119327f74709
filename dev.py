"""Runs the example, the tests or the linters, after setting up all they need in .venv."""

import argparse
import collections
import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXAMPLE, MIGRATED_EXAMPLE = Path("examples/v1_project"), Path("build/example")
RUNTIME_CHAINERS = "1.24.0,2.1.0,7.8.1"
RUNTIME_PACKAGES = ("h5py", "pillow", "pytest", "scipy")


def python(*arguments, allowed=(0,), **options):
    """Run the Python of .venv, and stop here unless its status is among those allowed."""
    print("\n$ python", *arguments, flush=True)
    done = subprocess.run([PYTHON, *arguments], text=True, **options)
    if done.returncode not in allowed:
        sys.exit(done.returncode)
    return done


def set_up(requirement):
    if not shutil.which("pip", path=PYTHON.parent):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--quiet", "--editable", requirement)


def example():
    set_up(".")
    python("-m", "chainercompat", "install")
    shutil.rmtree(MIGRATED_EXAMPLE, ignore_errors=True)
    python("-m", "chainercompat", "migrate", EXAMPLE, "--diff", allowed=(0, 1))
    python("-m", "chainercompat", "migrate", EXAMPLE, "--out", MIGRATED_EXAMPLE)
    python("train.py", cwd=MIGRATED_EXAMPLE)


def lint():
    if sys.version_info < (3, 11):
        sys.exit("lint needs Python 3.11 or later, for today's mypy and NumPy's type stubs")
    set_up(".[dev]")
    python("-m", "ruff", "check")
    python("-m", "ruff", "format", "--check")
    python("-m", "mypy")


def test():
    set_up(".[dev]")
    runs = [tool_tests(), *runtime_tests()]
    totals = collections.Counter()
    for status, output in runs:
        summary = output.strip().rpartition("\n")[2]
        counts = {word: int(number) for number, word in re.findall(r"(\d+) ([a-z]+?)s?\b", summary)}
        totals.update(passed=counts.get("passed", 0), skipped=counts.get("skipped", 0))
        if status:  # A run that died before its summary counts as one failure.
            totals["failed"] += counts.get("failed", 0) + counts.get("error", 0) or 1
    print(f"\n{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    sys.exit(1 if totals["failed"] else 0)


def tool_tests():
    arguments = ("-m", "pytest", "--quiet", "--color=no", "--numprocesses=auto")
    print("\n$ python", *arguments, flush=True)
    last_line = ""
    with subprocess.Popen([PYTHON, *arguments], stdout=subprocess.PIPE, text=True) as pytest:
        for last_line in pytest.stdout:
            print(last_line, end="", flush=True)
    return pytest.returncode, last_line


def runtime_tests():
    matrix = python(
        *("-m", "chainercompat", "matrix", f"--chainer={RUNTIME_CHAINERS}", "--format=json"),
        *(f"--with={package}" for package in RUNTIME_PACKAGES),
        *("--", "pytest", "--quiet", "--color=no", "-p", "no:cacheprovider", "tests/runtime"),
        allowed=(0, 1),
        stdout=subprocess.PIPE,
    )
    for cell in json.loads(matrix.stdout)["cells"]:
        output = Path(cell["log"]).read_text(encoding="utf-8", errors="replace")
        print(f"\nChainer {cell['chainer']}, Python {cell['python']}, NumPy {cell['numpy']}")
        print(output, end="")
        yield cell["exit_code"], output


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (example, test, lint)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    os.chdir(ROOT)
    tasks[parser.parse_args().task]()
