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
_FAULTS_OF_THE_MACHINE = {
    r"No space left|Disk quota exceeded": "the disk is full; free some space and try again",
    (
        r"Failed to (fetch|download `http)|error sending request|[Nn]etwork (connectivity|was) "
        r"|NewConnectionError|ProxyError|CERTIFICATE_VERIFY_FAILED"
    ): (
        "the package index cannot be reached; check the network, or name a mirror in "
        "UV_DEFAULT_INDEX (PIP_INDEX_URL for pip)"
    ),
}
_FAULTS_OF_A_PACKAGE = {
    r"no version of chainer==|No matching distribution found for chainer==": (
        "Chainer has no such release; give a major version alone to get its last one"
    ),
    r"(?P<package>\S+) was not found in the": (
        "the package index has no {package}; check the spelling, or install it from its source"
    ),
    r"No matching distribution found for (?P<package>\S+)": (
        "the package index has no {package} for this Python"
    ),
    r"Git operation failed": "its repository cannot be fetched; check the address and the network",
    r"Failed to (download and )?build `(?P<package>[^`]+)`": (
        "{package} has no wheel for this Python, and its source does not build; "
        "ask for another release, or install what the lines below miss"
    ),
    r"No solution found|ResolutionImpossible": (
        "the requirements cannot be met; correct or loosen the one named below"
    ),
}
_FAULTS_OF_THE_LOCATION = {
    r"Permission denied|Read-only file system|externally.managed": (
        "the location may not be written to; use a virtual environment or a folder of your own"
    ),
}


class InstallerError(ToolError):
    def __init__(self, purpose: str, command: str, status: int, output: str) -> None:
        words = " ".join(output.split())  # uv wraps its lines.
        self.cause = f"{command} ended with status {status}"
        #: Whether other packages might still be installed.
        self.lies_with_a_package = True
        for faults in (_FAULTS_OF_THE_LOCATION, _FAULTS_OF_A_PACKAGE, _FAULTS_OF_THE_MACHINE):
            if cause := _first_that_shows(faults, words):  # A later table outranks an earlier one.
                self.cause, self.lies_with_a_package = cause, faults is _FAULTS_OF_A_PACKAGE
        quoted = textwrap.indent("\n".join(output.splitlines()[-_QUOTED_LINES:]), "    ")
        super().__init__(f"cannot {purpose}: {self.cause}\n{quoted}")


def _first_that_shows(faults: dict[str, str], output: str) -> str | None:
    for symptom, cause in faults.items():
        if match := re.search(symptom, output):
            return cause.format_map(match.groupdict())
    return None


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
        raise InstallerError(purpose, Path(command[0]).name, done.returncode, output)
    return done.stdout


def uv(purpose: str, *arguments: str | Path) -> None:
    uv_output(purpose, "--quiet", *arguments)


def uv_output(purpose: str, *arguments: str | Path) -> str:
    """Without `--quiet`, which before uv 0.13.14 also silences the answer."""
    return call(purpose, find_uv_bin(), "--color=never", *arguments)
