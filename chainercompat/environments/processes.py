"""Runs installers, and turns their failures into a cause and a cure."""

from __future__ import annotations

import re
import subprocess
import sysconfig
import textwrap
from pathlib import Path

from uv import find_uv_bin

from chainercompat.errors import ToolError

# Finding uv reads this table, and two threads that are the first to do so can see it half filled.
sysconfig.get_config_vars()

_QUOTED_LINES = 15
_CURES = {
    r"No space left|Disk quota exceeded": "the disk is full; free some space and try again",
    (
        r"Failed to (fetch|download `http)|error sending request|[Nn]etwork (connectivity|was) "
        r"|NewConnectionError|ProxyError|CERTIFICATE_VERIFY_FAILED"
    ): (
        "the package index cannot be reached; check the network, or name a mirror in "
        "UV_DEFAULT_INDEX (PIP_INDEX_URL for pip)"
    ),
    r"no version of chainer==|No matching distribution found for chainer==": (
        "Chainer has no such release; give a major version alone to get its last one"
    ),
    r"No solution found|ResolutionImpossible|No matching distribution": (
        "the requirements cannot be met; correct or loosen the one named below"
    ),
    r"Permission denied|Read-only file system|externally.managed": (
        "the location may not be written to; use a virtual environment or a folder of your own"
    ),
}


def call(purpose: str, *command: str | Path) -> str:
    """The command's output. `purpose` completes "cannot ..." if it fails."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise ToolError(f"cannot {purpose}: {command[0]}: {error.strerror}") from error
    if done.returncode:
        output = (done.stderr or done.stdout).strip()
        cures = (cure for symptom, cure in _CURES.items() if re.search(symptom, output))
        cure = next(cures, f"{Path(command[0]).name} ended with status {done.returncode}")
        quoted = textwrap.indent("\n".join(output.splitlines()[-_QUOTED_LINES:]), "    ")
        raise ToolError(f"cannot {purpose}: {cure}\n{quoted}")
    return done.stdout


def uv(purpose: str, *arguments: str | Path) -> str:
    return call(purpose, find_uv_bin(), "--quiet", "--color=never", *arguments)
