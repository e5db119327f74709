"""Asks the installed libraries whether they have some names."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Missing(NamedTuple):
    name: str  # The shortest start of the name that cannot be had.
    error: str  # Empty if it is merely absent.


def look_up(names: Iterable[str]) -> dict[str, Missing]:
    """Those of the dotted names that are missing. A new process imports the libraries."""
    pending = dict.fromkeys(names)
    missing = {}
    while pending:
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("library_probe.py")],
            input=json.dumps(list(pending)),
            env={**os.environ, "MPLBACKEND": "agg"},
            capture_output=True,
            text=True,
            errors="replace",
        )
        for line in done.stdout.splitlines():
            if line.startswith('["looked up"'):
                _, name, found = json.loads(line)
                del pending[name]
                if found:
                    missing[name] = Missing(*found)
        if pending:
            library = next(iter(pending)).partition(".")[0]
            crash = Missing(library, f"Python crashed with status {done.returncode}")
            for name in [name for name in pending if name.partition(".")[0] == library]:
                del pending[name]
                missing[name] = crash
    return missing
