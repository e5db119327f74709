"""The edits as a patch that `git apply` and `patch -p1` take."""

from __future__ import annotations

import difflib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from chainercompat.migration.output.results import RunResult
from chainercompat.migration.project.roots import find_root

NOWHERE = b"/dev/null"


def patch_lines(results: RunResult) -> Iterator[bytes]:
    """Paths start at the working directory or, for a file outside it, at its project's root."""
    here = Path.cwd()
    for edit in (file.edit for file in results.files if file.edit):
        base = here if edit.path.is_relative_to(here) else find_root(edit.path)
        old = _label("a", edit.path.relative_to(base))
        new = _label("b", edit.destination.relative_to(base))
        if edit.destination == edit.path:
            yield from _diff(edit.before, edit.after, old, new)
        else:
            # Git's own form of a rename applies only from the top of a repository.
            yield from _diff(edit.before, b"", old, NOWHERE)
            yield from _diff(b"", edit.after, NOWHERE, new)


def _diff(before: bytes, after: bytes, old: bytes, new: bytes) -> Iterator[bytes]:
    sides = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()  # Split at "\n" only.
    for line in difflib.diff_bytes(difflib.unified_diff, *sides, old, new):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _label(side: str, path: Path) -> bytes:
    name = os.fsencode(f"{side}/{path.as_posix()}")
    quoted = re.sub(rb'[\x00-\x1f"\\]', lambda found: b"\\%03o" % found[0][0], name)
    if quoted != name:
        return b'"' + quoted + b'"'
    return name + b"\t" if b" " in name else name
