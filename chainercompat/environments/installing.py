"""Installs Chainer into the running environment."""

from __future__ import annotations

import importlib
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from chainercompat.environments import releases
from chainercompat.environments.building import uv_install_options
from chainercompat.environments.inventory import installed_versions
from chainercompat.environments.processes import uv
from chainercompat.environments.requirements import parsed
from chainercompat.errors import ToolError


class Change(NamedTuple):
    package: str
    old: str | None
    new: str

    @property
    def is_downgrade(self) -> bool:
        return self.old is not None and Version(self.new) < Version(self.old)


def install(release: str, *, afresh: bool = False) -> list[Change]:
    """Install what is missing. `afresh` also restores the files of Chainer and NumPy."""
    python = sys.version_info[:2]
    releases.check_python(release, python)
    before = installed_versions(sys.path)
    ceilings = releases.ceilings(release, python, lenient=True)
    purpose = f"install Chainer {release} into {sys.prefix}"
    try:
        with tempfile.TemporaryDirectory() as folder:
            options = uv_install_options(release, ceilings, Path(folder))
            if afresh:
                options += ["--reinstall-package=chainer", "--reinstall-package=numpy"]
                options.append(f"numpy=={before['numpy']}")
            uv(purpose, "pip", "install", f"--python={sys.executable}", *options)
    except OSError as error:
        raise ToolError(f"cannot {purpose}: {error.strerror}; make room in TMPDIR") from error
    importlib.invalidate_caches()
    return [
        Change(package, before.get(package), version)
        for package, version in sorted(installed_versions(sys.path).items())
        if version != before.get(package)
    ]


def left_unmet(change: Change) -> Iterator[str]:
    """What other installed packages ask of the changed one, and no longer get."""
    for distribution in metadata.distributions():
        for needs in parsed(distribution.requires or []):
            applies = needs.marker is None or needs.marker.evaluate({"extra": ""})
            if (
                applies
                and needs.name.lower() == change.package
                and change.new not in needs.specifier
            ):
                yield f"{distribution.metadata['Name']} needs {needs.name}{needs.specifier}"
