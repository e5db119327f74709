"""Runs the `chainercompat` command in a process of its own, and `verify` in this one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from chainercompat.verify import report, verification
from support.oracle import write_files


def chainercompat(*arguments, python=sys.executable, **options):
    command = [python, "-m", "chainercompat", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def verify(folder, original, port=None, command=("python", "main.py"), **options):
    """The JSON verdict on `original`, with the exit status added to it."""
    write_files(folder / "src", original)
    if port:
        write_files(folder / "port", port)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        request = verification.Request(Path("src"), command, port and Path("port"), **options)
        verdict = verification.verify(request)
    return {**json.loads(report.as_json(verdict)), "status": verdict.exit_status}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
