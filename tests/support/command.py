"""Runs the `chainercompat` command in a process of its own."""

import json
import subprocess
import sys

from support.oracle import write_files


def chainercompat(*arguments, python=sys.executable, **options):
    command = [python, "-m", "chainercompat", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def verify(folder, original, *flags, port=None, command=("python", "main.py")):
    """The JSON verdict on `original`, with the exit status added to it."""
    write_files(folder / "src", original)
    if port:
        write_files(folder / "port", port)
        flags += ("--against", "port")
    done = chainercompat("verify", "src", "--format=json", *flags, "--", *command, cwd=folder)
    assert done.stdout, done.stderr
    return {**json.loads(done.stdout), "status": done.returncode}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
