"""What an environment is to hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chainercompat.errors import ToolError

_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)")


@dataclass(frozen=True)
class Spec:
    chainer: str
    #: A version such as "3.11", or an interpreter's path. None picks what suits the release.
    python: str | None = None
    packages: tuple[str, ...] = ()
    requirements: tuple[Path, ...] = ()

    def requested(self) -> list[str]:
        """The packages, then the lines of the requirements files and of those they include."""
        return [*self.packages, *_lines(self.requirements, set())]

    def installer_arguments(self) -> list[str]:
        files = [f"--requirement={file.resolve()}" for file in self.requirements]
        return [*files, "--", *self.packages]


def _lines(files: Iterable[Path], seen: set[Path]) -> Iterator[str]:
    for file in map(Path.resolve, files):
        if file in seen:
            continue
        seen.add(file)
        try:
            text = file.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise ToolError(f"cannot read requirements file {file}: {error.strerror}") from error
        for line in text.splitlines():
            line = re.sub(r"(^|\s)#.*", "", line).strip()
            if include := _INCLUDE.fullmatch(line):
                yield from _lines([file.parent / include[1]], seen)
            elif line:
                yield line
