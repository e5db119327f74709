"""Makes a project importable and its commands runnable, without running its setup.py."""

from __future__ import annotations

import re
from pathlib import Path

from packaging.version import InvalidVersion, Version

from chainercompat.environments.dependencies.distribution import Distribution
from chainercompat.environments.wheels import Wheel

_LAUNCHER = """\
#!python
import runpy
runpy.run_path({path!a}, run_name="__main__")
"""


def link_to(root: Path, distributions: list[Distribution]) -> Wheel | None:
    """A wheel that only points at the project, so that later edits need no new install."""
    if not distributions:
        return None
    named = next((each.name for each in distributions if each.name), root.name)
    name = "-".join(re.findall(r"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*", named)) or "project"
    folders = ascii([str(folder) for folder in import_roots(root, distributions)])
    scripts = (root / script for each in distributions for script in each.scripts)
    return Wheel(
        name,
        _version(distributions),
        # A bare path would be read in the locale's encoding.
        {f"{name}.pth": f"import sys; sys.path.extend({folders})\n"},
        commands={name: it for each in distributions for name, it in each.commands.items()},
        scripts={it.name: _LAUNCHER.format(path=str(it)) for it in scripts if _is_python(it)},
    )


def import_roots(root: Path, distributions: list[Distribution]) -> list[Path]:
    """The folders whose packages an installer would make importable."""
    named = [
        root / folder if not package else (root / folder).parent
        for each in distributions
        for package, folder in each.package_dir.items()
    ]
    usual = (root / name for name in ("src", "lib", "python"))
    layouts = [it for it in usual if it.is_dir() and not (it / "__init__.py").exists()]
    return list(dict.fromkeys(named or [root, *layouts]))


def _version(distributions: list[Distribution]) -> str:
    try:
        return str(Version(next((each.version for each in distributions if each.version), "0")))
    except InvalidVersion:
        return "0"


def _is_python(script: Path) -> bool:
    if not script.is_file():
        return False
    return script.suffix == ".py" or b"python" in script.read_bytes().partition(b"\n")[0]
