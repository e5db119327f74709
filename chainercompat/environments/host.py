"""Puts the running chainercompat into another environment, without the packages beside it."""

from __future__ import annotations

import importlib.util
import zipfile
from importlib import metadata
from pathlib import Path

from chainercompat import __version__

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


def _wheel_contents() -> dict[str, str]:
    fields = ["Metadata-Version: 2.1", "Name: chainercompat", f"Version: {__version__}"]
    requirements = metadata.requires("chainercompat") or []
    fields += [f"Requires-Dist: {line}" for line in requirements if "extra ==" not in line]
    info = f"chainercompat-{__version__}.dist-info"
    files = {
        "chainercompat.pth": "import _chainercompat_host\n",
        "_chainercompat_host.py": _FINDER.format(locations=locations()),
        f"{info}/METADATA": "\n".join(fields) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\nchainercompat = chainercompat.cli:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
    return files


def write_wheel(folder: Path) -> Path:
    """A wheel that only points here, so that it never goes stale."""
    path = folder / f"chainercompat-{__version__}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in _wheel_contents().items():
            wheel.writestr(name, text)
    return path
