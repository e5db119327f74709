"""Runs installers, and turns their failures into a cause and a cure."""

from __future__ import annotations

import re
import subprocess
import sysconfig
import textwrap
from pathlib import Path
from typing import NamedTuple

from uv import find_uv_bin

from chainercompat.errors import ToolError

# Finding uv reads this table, and two threads that are the first to do so can see it half filled.
sysconfig.get_config_vars()

_QUOTED_LINES = 15


class _Fault(NamedTuple):
    symptom: str
    cause: str
    lies_with_a_package: bool = True  # Then other packages may still be installed.


# The first that shows is the cause.
_FAULTS = (
    _Fault(
        r"No space left|Disk quota exceeded",
        "the disk is full; free some space and try again",
        lies_with_a_package=False,
    ),
    _Fault(
        r"Git operation failed|Failed to download `\S+ @ ",
        "the address named below cannot be fetched; check it, and the network",
    ),
    _Fault(
        r"Failed to (fetch|download `http)|error sending request|[Nn]etwork (connectivity|was) "
        r"|NewConnectionError|ProxyError|CERTIFICATE_VERIFY_FAILED",
        "the package index cannot be reached; check the network, or name a mirror in "
        "UV_DEFAULT_INDEX (PIP_INDEX_URL for pip)",
        lies_with_a_package=False,
    ),
    _Fault(
        r"no version of chainer==|No matching distribution found for chainer==",
        "Chainer has no such release; give a major version alone to get its last one",
    ),
    _Fault(
        r"(?P<package>\S+) was not found in the",
        "the package index has no {package}; check the spelling, or install it from its source",
    ),
    _Fault(
        r"No matching distribution found for (?P<package>\S+)",
        "the package index has no {package} for this Python",
    ),
    _Fault(
        r"Failed (to (download and )?build `|building wheel for )(?P<package>[^` ]+)",
        "{package} has no wheel for this Python, and its source does not build; "
        "ask for another release, or install what the build misses",
    ),
    _Fault(
        r"No solution found|ResolutionImpossible",
        "the requirements cannot be met; correct or loosen the one named below",
    ),
    _Fault(
        r"Permission denied|Read-only file system|externally( managed|-managed-environment)",
        "the location may not be written to; use a virtual environment or a folder of your own",
        lies_with_a_package=False,
    ),
)


class InstallerError(ToolError):
    def __init__(self, purpose: str, command: str, status: int, output: str) -> None:
        self.cause = f"{command} ended with status {status}"
        self.lies_with_a_package = True
        words = " ".join(output.split())  # uv wraps its lines.
        for fault in _FAULTS:
            if match := re.search(fault.symptom, words):
                self.cause = fault.cause.format_map(match.groupdict())
                self.lies_with_a_package = fault.lies_with_a_package
                break
        unbuilt = re.search(r"Failed to (?:download and )?build `([^` ]+==[^` ]+)`", words)
        self.unbuilt = unbuilt[1] if unbuilt else None  # As `name==version`.
        quoted = textwrap.indent("\n".join(output.splitlines()[-_QUOTED_LINES:]), "    ")
        super().__init__(f"cannot {purpose}: {self.cause}\n{quoted}")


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
