"""The commands and packages that installing a project would give, read without installing it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from chainercompat.environments import project_link
from chainercompat.environments.dependencies.distribution import (
    READERS,
    Distribution,
    read_distribution,
)
from chainercompat.verify.sides import Side

_SCRIPT = "import sys\nfrom {module} import {name}\nsys.exit({function}())\n"


def import_roots(side: Side) -> list[Path]:
    distributions = _distributions(side)
    return project_link.import_roots(side.folder, distributions) if distributions else []


def console_scripts(side: Side) -> dict[str, str]:
    """The source of each script that the project declares as `name = module:function`."""
    scripts = {}
    for distribution in _distributions(side):
        for command, target in distribution.commands.items():
            module, _, function = target.partition(":")
            name = function.partition(".")[0]
            scripts[command] = _SCRIPT.format(module=module, name=name, function=function)
    return scripts


def listed_scripts(side: Side) -> dict[str, Path]:
    """The files in `setup(scripts=[..])`, by their names."""
    paths = [side.folder / script for each in _distributions(side) for script in each.scripts]
    return {path.name: path for path in paths if path in side.code}


def _distributions(side: Side) -> list[Distribution]:
    found = []
    for name in READERS:
        with suppress(ValueError):  # The program may well run without a sound manifest.
            found.append(read_distribution(side.folder / name, side.content(name)))
    return list(filter(None, found))
