"""What an environment is to hold."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from chainercompat.environments.requirements import lines_of

#: The file, beside an environment, that says which of `if_possible` it lacks.
LEFT_OUT = "left-out.json"


@dataclass(frozen=True)
class Spec:
    chainer: str
    #: A version such as "3.11", or an interpreter's path. None picks what suits the release.
    python: str | None = None
    packages: tuple[str, ...] = ()
    requirements: tuple[Path, ...] = ()
    #: More packages, each of which is left out if it cannot be installed.
    if_possible: tuple[str, ...] = ()
    #: Such as "pillow<7": each holds only if that package is installed for another reason.
    constraints: tuple[str, ...] = ()

    def requested(self) -> list[str]:
        """The packages, then the lines of the requirements files and of those they include."""
        return [*self.packages, *lines_of(self.requirements)]

    def installer_arguments(self) -> list[str]:
        files = [f"--requirement={file.resolve()}" for file in self.requirements]
        return [*files, "--", *self.packages]
