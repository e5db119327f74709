"""Makes one environment."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from chainercompat.environments import host, interpreters, releases
from chainercompat.environments.addons import Preparer
from chainercompat.environments.processes import InstallerError, call, uv
from chainercompat.environments.requirements import parsed
from chainercompat.environments.spec import LEFT_OUT, Spec
from chainercompat.environments.stale_cython import install_with_fresh_c

_LAST_VIRTUALENV_FOR_PYTHON_2 = "virtualenv<20.22"
_IMPORT_CHECK = """
import sys
sys.path = [path for path in sys.path if path]  # The current folder may hold a numpy.py.
sys.dont_write_bytecode = False  # uv compiles nothing, and every later start would pay.
import chainer
"""


def build(spec: Spec, folder: Path) -> Path:
    """Fill the empty `folder`, and return the new environment's Python."""
    base = interpreters.choose(spec.chainer, spec.python, folder / "python")
    purpose = f"install Chainer {spec.chainer} on Python {releases.dotted(base.minor)}"
    root = folder / "venv"
    python = interpreters.python_in(root)
    if _needs_pip(spec, base.minor):
        tool = (f"--python={sys.executable}", f"--from={_LAST_VIRTUALENV_FOR_PYTHON_2}")
        uv(purpose, "tool", "run", *tool, "virtualenv", f"--python={base.path}", root)
    else:
        uv(purpose, "venv", "--no-project", f"--python={base.path}", root)
    if base.minor >= releases.COMMON_PYTHON:
        # A step of its own, so that the user's pins outrank those of chainercompat.
        uv(purpose, "pip", "install", f"--python={python}", host.write_wheel(folder))
    is_migrated = spec.chainer == releases.LATEST and base.minor >= releases.COMMON_PYTHON
    preparer = Preparer(spec.chainer, migrated=is_migrated)

    def install(more: Sequence[str]) -> None:
        packages = preparer.prepare([*spec.packages, *more])

        def install_beside(wheels: Sequence[str]) -> None:
            whole = replace(spec, packages=(*packages, *wheels))
            _install(purpose, whole, python, base.minor, folder)

        install_with_fresh_c(install_beside, base.path)

    (folder / LEFT_OUT).write_text(json.dumps(_as_many_as_possible(spec.if_possible, install)))
    call(f"import Chainer {spec.chainer}", python, "-c", _IMPORT_CHECK)
    return python


def _needs_pip(spec: Spec, version: releases.PythonVersion) -> bool:
    """uv takes no Python before 3.6, and refuses the metadata of that time's pandas."""
    return version < (3, 6) or (version == (3, 6) and bool(spec.constraints))


def _install(
    purpose: str, spec: Spec, python: Path, version: releases.PythonVersion, folder: Path
) -> None:
    constraints = folder / "libraries.txt"
    constraints.write_text("\n".join([*spec.constraints, *releases.OLD_PYTHON_CONSTRAINTS]))
    if _needs_pip(spec, version):
        pip = (python, "-m", "pip", "install", "--prefer-binary")
        if spec.requested():
            call(purpose, *pip, f"--constraint={constraints}", *spec.installer_arguments())
        call(purpose, *pip, f"chainer=={spec.chainer}")
    else:
        ceilings = _unless_overruled(releases.ceilings(spec.chainer, version), spec.requested())
        options = uv_install_options(spec.chainer, ceilings, folder)
        options.append(f"--constraints={constraints.as_uri()}")
        uv(purpose, "pip", "install", f"--python={python}", *options, *spec.installer_arguments())


def _as_many_as_possible(
    packages: Sequence[str], install: Callable[[Sequence[str]], None]
) -> dict[str, str]:
    """Installs them, and returns why each of the others failed."""
    if packages and _cause_of_failure(install, packages) is None:
        return {}
    install([])
    installed: list[str] = []
    causes = {}
    for package in packages:
        if cause := _cause_of_failure(install, [*installed, package]):
            causes[package] = cause
        else:
            installed.append(package)
    return causes


def _cause_of_failure(
    install: Callable[[Sequence[str]], None], packages: Sequence[str]
) -> str | None:
    try:
        install(packages)
    except InstallerError as error:
        if not error.lies_with_a_package:
            raise
        return error.cause
    return None


def uv_install_options(release: str, ceilings: dict[str, str], folder: Path) -> list[str]:
    """What `uv pip install` needs to install `release`. Writes the files it names to `folder`."""
    chainer = f"chainer=={release}"
    lists = {
        "build-constraints": [releases.BUILD_CONSTRAINT],
        "constraints": [f"{name}<={version}" for name, version in ceilings.items()],
        # Listing Chainer here sets aside any pin on it in the user's requirements.
        "overrides": [chainer, *releases.overrides(release)],
    }
    # Chainer imports setuptools' pkg_resources without always asking for it.
    options = [chainer, "setuptools"] if ceilings else [chainer]
    for option, lines in lists.items():
        file = folder / f"{option}.txt"
        file.write_text("\n".join(lines))
        # uv would split a plain path at its spaces.
        options.append(f"--{option}={file.as_uri()}")
    return options


def _unless_overruled(ceilings: dict[str, str], requested: Iterable[str]) -> dict[str, str]:
    """Drop the ceilings that the user's own requirements contradict."""
    kept = dict(ceilings)
    for requirement in parsed(requested):
        name = requirement.name.lower()
        if name in kept and kept[name] not in requirement.specifier:
            del kept[name]
    return kept
