"""Installs Chainer into the running environment."""

from __future__ import annotations

import importlib
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import Version

from chainercompat.environments import host, releases
from chainercompat.environments.building import uv_install_options
from chainercompat.environments.inventory import installed_versions
from chainercompat.environments.processes import uv
from chainercompat.environments.requirements import parsed
from chainercompat.environments.wheels import Wheel
from chainercompat.errors import ToolError


class Change(NamedTuple):
    package: str
    old: str | None
    new: str

    @property
    def is_downgrade(self) -> bool:
        return self.old is not None and Version(self.new) < Version(self.old)


def install(
    release: str,
    packages: Sequence[str] = (),
    options: Sequence[str] = (),
    subject: str | None = None,
) -> None:
    """Install what is missing of Chainer and `packages`. If that fails, nothing has changed."""
    python = sys.version_info[:2]
    releases.check_python(release, python)
    ceilings = releases.ceilings(release, python, lenient=True)
    purpose = f"install {subject or f'Chainer {release}'} into {sys.prefix}"
    if packages:  # None of them may take away what chainercompat needs.
        options, packages = ["--only-binary=numpy", *options], [*host.requirements(), *packages]
    with _scratch(purpose) as folder:
        _pip_install(purpose, *uv_install_options(release, ceilings, folder), *options, *packages)


def install_wheel(wheel: Wheel) -> None:
    purpose = f"install {wheel.name} into {sys.prefix}"
    with _scratch(purpose) as folder:
        _pip_install(purpose, "--reinstall", "--no-deps", wheel.write(folder))


@contextmanager
def _scratch(purpose: str) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    except OSError as error:
        raise ToolError(f"cannot {purpose}: {error.strerror}; make room in TMPDIR") from error


def _pip_install(purpose: str, *arguments: str | Path) -> None:
    uv(purpose, "pip", "install", f"--python={sys.executable}", *arguments)
    importlib.invalidate_caches()


def changes_since(before: dict[str, str]) -> list[Change]:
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
                and canonicalize_name(needs.name) == change.package
                and change.new not in needs.specifier
            ):
                yield f"{distribution.metadata['Name']} needs {needs.name}{needs.specifier}"
