"""Replaces the `chainercompat` command by the program's own Python process."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from chainercompat.cache_folder import cache_folder
from chainercompat.runner import CACHE_VARIABLE, CPU_VARIABLE, PREFIX_VARIABLE
from chainercompat.runner.process import LAUNCH


def become_python(command: Sequence[str], *, module: bool, cpu: bool) -> NoReturn:
    paths = (os.path.join(os.path.dirname(__file__), "startup"), os.environ.get("PYTHONPATH"))
    variables = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        CACHE_VARIABLE: str(cache_folder() / "run"),
        CPU_VARIABLE: "1" if cpu else "",
        PREFIX_VARIABLE: sys.prefix,
    }
    is_file = not module and os.path.isfile(command[0])
    how = ["-m"] if module else ["-c", LAUNCH] if is_file else []
    os.execve(sys.executable, [sys.executable, *how, *command], variables)
