"""The edits as a patch that `git apply` and `patch -p1` take."""

from __future__ import annotations

import difflib
import io
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from chainercompat.migration.output.journal import FileChange
from chainercompat.migration.output.results import RunResult
from chainercompat.migration.project.roots import find_root

NOWHERE = b"/dev/null"


def patch_lines(results: RunResult) -> Iterator[bytes]:
    """Paths start at the working directory or, for a file outside it, at its project's root."""
    here = Path.cwd()
    edits = [file.edit for file in results.files if file.edit]
    # Git's headers come last: `git apply` would take a plain diff below one for a part of it.
    for edit in sorted(edits, key=_needs_git_header):
        base = here if edit.path.is_relative_to(here) else find_root(edit.path)
        old, new = edit.path.relative_to(base), edit.destination.relative_to(base)
        if old == new:
            yield from _diff(edit.before, edit.after, _label("a", old), _label("b", new))
            continue
        # Git's own form of a rename applies only from the top of a repository.
        if _needs_git_header(edit):
            yield _git_header(old, b"deleted", edit, edit.before)
        yield from _diff(edit.before, b"", _label("a", old), NOWHERE)
        if _needs_git_header(edit):
            yield _git_header(new, b"new", edit, edit.after)
        yield from _diff(b"", edit.after, NOWHERE, _label("b", new))


def _needs_git_header(edit: FileChange) -> bool:
    """A plain diff can make neither an empty file nor one that can be run."""
    is_renamed = edit.destination != edit.path
    return is_renamed and (not edit.before or not edit.after or _is_executable(edit))


def _is_executable(edit: FileChange) -> bool:
    return bool(edit.path.stat().st_mode & stat.S_IXUSR)


def _git_header(path: Path, action: bytes, edit: FileChange, content: bytes) -> bytes:
    names = (_label(side, path).removesuffix(b"\t") for side in "ab")
    mode = b"100755" if _is_executable(edit) else b"100644"
    header = b"diff --git %s\n%s file mode %s\n" % (b" ".join(names), action, mode)
    # Only by these hashes does `patch` tell that an empty file comes or goes.
    hashes = b"0000000..e69de29" if action == b"new" else b"e69de29..0000000"
    return header if content else header + b"index %s\n" % hashes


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
