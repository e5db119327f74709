"""Puts the running chainercompat into another environment, without the packages beside it."""

from __future__ import annotations

import importlib.util
from importlib import metadata
from pathlib import Path

from chainercompat import __version__
from chainercompat.environments.wheels import Wheel

_FINDER = """\
import sys

LOCATIONS = {locations!a}


class HostFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in LOCATIONS:
            from importlib.util import spec_from_file_location

            return spec_from_file_location(name, LOCATIONS[name])


sys.meta_path.insert(0, HostFinder)
import _chainercompat_startup
"""


def _location(module: str) -> str:
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    return spec.origin


def locations() -> dict[str, str]:
    # In a checkout these three do not lie inside one another.
    modules = ("chainercompat", "chainercompat.codemods", "_chainercompat_startup")
    return {module: _location(module) for module in modules}


def requirements() -> list[str]:
    """What chainercompat itself needs."""
    return [line for line in metadata.requires("chainercompat") or [] if "extra ==" not in line]


def write_wheel(folder: Path) -> Path:
    """A wheel that only points here, so that it never goes stale."""
    files = {
        "chainercompat.pth": "import _chainercompat_host\n",
        "_chainercompat_host.py": _FINDER.format(locations=locations()),
    }
    commands = {"chainercompat": "chainercompat.cli:main"}
    return Wheel("chainercompat", __version__, files, requirements(), commands).write(folder)
