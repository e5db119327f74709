"""Reads requirements and the files that list them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from chainercompat.errors import ToolError

_INCLUDE = re.compile(r"(-[rc]|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)")


def parsed(lines: Iterable[str]) -> Iterator[Requirement]:
    """Passes over options, paths, URLs and the malformed lines of old packages."""
    for line in lines:
        with suppress(InvalidRequirement):
            yield Requirement(line)


def lines_of(files: Iterable[Path], *, with_constraints: bool = True) -> list[str]:
    """The lines of the files and of those they include, without comments."""
    return list(_lines(files, set(), with_constraints))


def _lines(files: Iterable[Path], seen: set[Path], with_constraints: bool) -> Iterator[str]:
    for file in map(Path.resolve, files):
        if file in seen:
            continue
        seen.add(file)
        try:
            data = file.read_bytes()
        except OSError as error:
            raise ToolError(f"cannot read requirements file {file}: {error.strerror}") from error
        # PowerShell saves `pip freeze > requirements.txt` as UTF-16.
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        for line in data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace").splitlines():
            line = re.sub(r"(^|\s)#.*", "", line).strip()
            if include := _INCLUDE.fullmatch(line):
                if with_constraints or include[1] in ("-r", "--requirement"):
                    yield from _lines([file.parent / include[2]], seen, with_constraints)
            elif line:
                yield line
