"""The versions of libraries other than Chainer that a project asks for."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LibraryPin:
    package: str
    bounds: str  # As pip spells them: `>=0.18,<0.20`.
    file: Path

    @property
    def text(self) -> str:
        return self.package + self.bounds

    def predates(self, release: str) -> bool | None:
        """Whether all that it allows is older than `release`. None if only some of it is."""
        from packaging.specifiers import SpecifierSet  # Slow, and seldom needed.
        from packaging.version import Version

        # If either side of `release` has an allowed version, it has one at an end or at a bound.
        edges = [release, *re.findall(r"\d+(?:\.\d+)*", self.bounds)]
        probes = ["0", "9999", *edges, *(f"{edge}.0.0.1" for edge in edges)]
        probes += re.findall(r"\d[\w.]*\w(?![\w.])", self.bounds)  # A pre-release, in full.
        allowed = SpecifierSet(self.bounds).filter(probes, prereleases=True)
        older = {Version(Version(each).base_version) < Version(release) for each in allowed}
        return older.pop() if len(older) == 1 else None


class LibraryPins:
    """Those of these folders, of which the first counts most, and then the `outer` ones."""

    def __init__(self, folders: Sequence[Path] = (), outer: LibraryPins | None = None) -> None:
        self._folders = folders
        self._outer = outer

    def get(self, package: str) -> LibraryPin | None:
        return self.by_package.get(_canonical(package))

    @functools.cached_property
    def by_package(self) -> dict[str, LibraryPin]:
        # It brings YAML and more, and few projects give a rule cause to ask.
        from chainercompat.environments.dependencies.manifests import read_manifests

        found: dict[str, LibraryPin] = {}
        for folder in self._folders:
            for requirement, file, _ in read_manifests(folder).declarations:
                if bounds := str(requirement.specifier):
                    package = _canonical(requirement.name)
                    found.setdefault(package, LibraryPin(package, bounds, file))
        return {**self._outer.by_package, **found} if self._outer else found


def _canonical(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()
