"""Chainer's releases, and the stack that each needs."""

from __future__ import annotations

import platform
import re
import sys

from chainercompat.errors import ToolError

PythonVersion = tuple[int, int]

#: The last release of each major version.
RELEASES = ("1.24.0", "2.1.0", "3.5.0", "4.5.0", "5.4.0", "6.7.0", "7.8.1")
LATEST = RELEASES[-1]
NEWEST_PYTHON = (3, 14)
#: The oldest Python that runs chainercompat, and the newest that runs every release.
COMMON_PYTHON = (3, 9)

#: Chainer's setup.py imports pkg_resources, which later setuptools lack.
BUILD_CONSTRAINT = "setuptools<81"
#: Later releases of these need a later Python. NLTK does not tell pip so, and where a mirror does
#: not say it of requests, pip tries every release of all that depends on it.
OLD_PYTHON_CONSTRAINTS = (
    'nltk<3.5; python_version < "3"',
    'requests<2.28; python_version < "3.7"',
)


def resolve(version: str) -> str:
    """The release meant by `7`, `7.8` or `7.8.1`."""
    if not re.fullmatch(r"[1-7](\.\d+){0,3}", version):
        raise ToolError(f"unknown Chainer version {version!r}; try one of {', '.join(RELEASES)}")
    for release in RELEASES:
        if f"{release}.".startswith(f"{version}."):
            return release
    return version if version.count(".") > 1 else f"{version}.0"


def major(release: str) -> int:
    return int(release.partition(".")[0])


class UnsupportedPython(ToolError):
    """This Chainer is known not to work on that Python."""


def check_python(release: str, python: PythonVersion) -> None:
    newest = COMMON_PYTHON if major(release) < 3 else (3, 11)
    if release != LATEST and python > newest:
        raise UnsupportedPython(
            f"Chainer {release} does not run on Python {dotted(python)}; "
            f"use Python {dotted(COMMON_PYTHON)}, or Chainer {LATEST}"
        )
    if major(release) >= 7 and python < (3, 5):
        raise UnsupportedPython(f"Chainer {release} needs Python 3; 6.7.0 is the last for Python 2")


def is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"


def ceilings(release: str, python: PythonVersion, *, lenient: bool = False) -> dict[str, str]:
    """The newest version that works, for each package that has since broken this release.

    `lenient` allows a NumPy on which it trains, though lists no longer work as indices.
    """
    if release == LATEST and python >= COMMON_PYTHON:
        return {}
    numpy = "1.23.5"
    if python <= COMMON_PYTHON and not lenient:
        numpy = "1.21.6" if is_apple_silicon() else "1.19.5"  # Its first wheels are of 1.21.
    return {"numpy": numpy, "protobuf": "3.20.3", "setuptools": "73.0.1"}


def overrides(release: str) -> list[str]:
    """Requirements that replace Chainer's own."""
    # Chainer 6 pins a typing-extensions that Python 3.9 cannot import.
    return ["typing-extensions>=3.7.4"] if major(release) == 6 else []


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
