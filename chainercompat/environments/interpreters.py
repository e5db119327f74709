"""Finds a Python of a given version: an installed one first, else one that is fetched."""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chainercompat.environments import releases
from chainercompat.environments.processes import call, uv, uv_output
from chainercompat.errors import ToolError

_VERSION = re.compile(r"[23]\.\d+(\.\d+)?")
_OLDEST_OF_UV = (3, 8)


class Interpreter(NamedTuple):
    version: tuple[int, ...]
    path: Path

    @property
    def minor(self) -> releases.PythonVersion:
        return self.version[0], self.version[1]


def choose(release: str, request: str | None, scratch: Path) -> Interpreter:
    """An interpreter for Chainer `release`. One from conda-forge is put in `scratch`."""
    if request is None and release == releases.LATEST:
        tested = [found for found in _installed() if found.minor <= releases.NEWEST_PYTHON]
        return max([*tested, _running()])
    request = request or releases.dotted(releases.COMMON_PYTHON)
    if not _VERSION.fullmatch(request):
        interpreter = _at(request)
        releases.check_python(release, interpreter.minor)
        return interpreter
    version = _numbers(request)
    releases.check_python(release, (version[0], version[1]))
    candidates = [_running(), *_installed()]
    matches = [found for found in candidates if found.version[: len(version)] == version]
    return max(matches) if matches else _fetch(request, scratch)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _running() -> Interpreter:
    return Interpreter(sys.version_info[:3], Path(sys.executable))


def _at(command: str) -> Interpreter:
    path = shutil.which(command)
    if path is None:
        raise ToolError(f"no Python {command!r}; give a version such as 3.11, or a path")
    program = "import sys; print('%d.%d.%d' % sys.version_info[:3])"
    version = call(f"run {command}", path, "-c", program).strip()
    if not _VERSION.fullmatch(version):
        raise ToolError(f"{command} is not a Python interpreter")
    return Interpreter(_numbers(version), Path(path).absolute())


@functools.cache
def _installed() -> list[Interpreter]:
    return [*_of_pyenv(), *_known_to_uv(), *_python_2_on_path()]


def _of_pyenv() -> Iterator[Interpreter]:
    """uv sees only the one that pyenv has made current."""
    root = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for path in root.glob("versions/*/bin/python"):
        if _VERSION.fullmatch(version := path.parents[1].name):
            yield Interpreter(_numbers(version), path)


def _known_to_uv() -> Iterator[Interpreter]:
    listing = uv_output(
        "list Pythons", "python", "list", "--only-installed", "--output-format=json"
    )
    for entry in json.loads(listing):
        stock = entry["implementation"] == "cpython" and entry["variant"] == "default"
        if stock and _VERSION.fullmatch(entry["version"]):
            yield Interpreter(_numbers(entry["version"]), Path(entry["path"]).absolute())


def _python_2_on_path() -> list[Interpreter]:
    try:
        return [_at("python2.7")]
    except ToolError:
        return []


def _fetch(version: str, scratch: Path) -> Interpreter:
    purpose = f"fetch Python {version}"
    advice = f"install it (`pyenv install {version}`), or micromamba, which can fetch it"
    is_before_uv = _numbers(version) < _OLDEST_OF_UV
    if is_before_uv and releases.is_apple_silicon() and os.environ.get("CONDA_SUBDIR") != "osx-64":
        raise ToolError(
            f"Python {version} is not installed, and neither uv nor conda-forge has one for Apple "
            "Silicon; install Rosetta and micromamba, and set CONDA_SUBDIR=osx-64 for Intel's"
        )
    try:
        if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
            channel = ("--override-channels", "--channel=conda-forge")
            call(purpose, conda, "create", "--yes", "-p", scratch, *channel, f"python={version}")
            return _at(str(scratch / ("python.exe" if os.name == "nt" else "bin/python")))
        if not is_before_uv:
            uv(purpose, "venv", "--no-project", f"--python={version}", scratch)
            return _at(str(python_in(scratch)))
    except ToolError as error:
        raise ToolError(f"Python {version} is not installed; {advice}\n{error}") from error
    raise ToolError(f"Python {version} is not installed; {advice}")


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
