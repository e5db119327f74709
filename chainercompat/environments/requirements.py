"""Reads requirements and the files that list them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from chainercompat.errors import ToolError

_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)")


def parsed(lines: Iterable[str]) -> Iterator[Requirement]:
    """Passes over options, paths, URLs and the malformed lines of old packages."""
    for line in lines:
        with suppress(InvalidRequirement):
            yield Requirement(line)


def lines_of(files: Iterable[Path]) -> list[str]:
    """The lines of the files and of those they include, without comments."""
    return list(_lines(files, set()))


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
