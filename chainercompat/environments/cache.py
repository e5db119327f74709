"""Keeps each environment once it is whole, and never hands out one that is not."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from chainercompat import __version__
from chainercompat.cache_folder import CACHE_VARIABLE, cache_folder
from chainercompat.environments import host, releases
from chainercompat.environments.inventory import installed_versions
from chainercompat.environments.spec import LEFT_OUT, Spec
from chainercompat.errors import ToolError


@dataclass(frozen=True)
class Environment:
    python: Path

    @property
    def root(self) -> Path:
        return self.python.parents[1]

    def versions(self) -> dict[str, str]:
        """The version of each installed package, and of `python` itself."""
        root = self.root
        folders = [*root.glob("lib/python*/site-packages"), root / "Lib/site-packages"]
        python = re.findall(r"version_info = (\d+\.\d+)", (root / "pyvenv.cfg").read_text())[0]
        return {**installed_versions(map(str, folders)), "python": python}

    def left_out(self) -> dict[str, str]:
        """Each of `Spec.if_possible` that could not be installed, with the cause."""
        record = self.python.parents[2] / LEFT_OUT
        return json.loads(record.read_text()) if record.exists() else {}

    def variables(self) -> dict[str, str]:
        """This process's variables, as activating the environment would leave them."""
        scripts = self.python.parent
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONHOME"}
        variables["PATH"] = os.pathsep.join([str(scripts), *os.get_exec_path()])
        variables["VIRTUAL_ENV"] = str(scripts.parent)
        return variables


def ensure(spec: Spec, *, rebuild: bool = False) -> Environment:
    """The environment for `spec`, built now unless it is in the cache."""
    spec = replace(spec, chainer=releases.resolve(spec.chainer))
    home = cache_folder() / "environments" / f"{spec.chainer}-{_fingerprint(spec)}"
    try:
        if not rebuild and (environment := _finished(home)):
            return environment
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home}.lock"):
            return (not rebuild and _finished(home)) or _build(spec, home)
    except OSError as error:
        raise ToolError(
            f"cannot write to {cache_folder()}: {error.strerror}; "
            f"make room there, or name another folder in {CACHE_VARIABLE}"
        ) from error


def _fingerprint(spec: Spec) -> str:
    requested = spec.requested()
    # A relative path means something else in another project.
    relative = any(word.startswith(".") for line in requested for word in line.split())
    place = os.getcwd() if relative else None
    facts = (spec.python, requested, spec.if_possible, place, __version__, host.locations())
    return hashlib.sha256(ascii(facts + spec.constraints).encode()).hexdigest()[:12]


def _finished(home: Path) -> Environment | None:
    try:
        python = home / (home / "ready").read_text()
    except FileNotFoundError:
        return None
    # The interpreter that it links to may have been uninstalled since.
    return Environment(python) if python.is_file() else None


def _build(spec: Spec, home: Path) -> Environment:
    from chainercompat.environments.building import build

    (home / "ready").unlink(missing_ok=True)
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(exist_ok=True)
    # A fresh name, in case the installer of a killed run is still writing to the last one.
    folder = Path(tempfile.mkdtemp(prefix="build-", dir=home))
    try:
        python = build(spec, folder)
        (folder / "ready").write_text(str(python.relative_to(home)))
        (folder / "ready").replace(home / "ready")
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
    return Environment(python)
