"""What git ignores in a folder: what the `.gitignore` files name, unless git tracks it."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Tracked:
    """The files that git tracks under a folder. Git is asked once, and only when it matters."""

    def __init__(self, top: Path) -> None:
        self._top = top

    def __contains__(self, path: Path) -> bool:
        """Also true of a folder that holds one."""
        return path.relative_to(self._top) in self._names

    @functools.cached_property
    def _names(self) -> set[Path]:
        # A repository's settings may name a monitor, which git would start.
        command = ["git", "-c", "core.fsmonitor=", "ls-files", "-z"]
        try:
            listing = subprocess.run(command, cwd=self._top, capture_output=True).stdout
        except OSError:  # Without git, nothing is tracked.
            return set()
        files = {Path(os.fsdecode(name)) for name in listing.split(b"\0") if name}
        folders = {file.parent for file in files}
        return files.union(folders, *(folder.parents for folder in folders))


class Ignores(NamedTuple):
    specs: tuple[tuple[Path, GitIgnoreSpec], ...] = ()  # The nearest file comes first.
    hides_all: bool = False  # In an ignored folder, no pattern brings a file back.

    @classmethod
    def above(cls, folder: Path) -> Ignores:
        """What the repository says about `folder`, short of hiding it altogether."""
        ignores = cls()
        for parent in (folder, *folder.parents):
            if parent != folder:
                own = cls().entering(parent)
                if not own.match(folder, is_folder=True):
                    ignores = cls(ignores.specs + own.specs)
            if (parent / ".git").exists():
                return ignores
        return cls()

    def entering(self, folder: Path) -> Ignores:
        if self.hides_all:
            return self
        try:
            lines = os.fsdecode((folder / ".gitignore").read_bytes()).splitlines()
        except OSError:
            return self
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in lines:
            with suppress(ValueError):  # Git passes over a malformed line too.
                # For git, `d/**` names what is in the folder, and not the folder itself.
                contents = re.sub(r"/\*\*(/?) *$", r"/**/*\1", line)
                patterns += GitIgnoreSpec.from_lines([contents]).patterns
        return Ignores(((folder, GitIgnoreSpec(patterns)), *self.specs))

    def match(self, path: Path, is_folder: bool) -> bool:
        if self.hides_all:
            return True
        for base, spec in self.specs:
            name = path.relative_to(base).as_posix()
            if is_folder:  # The spec would let `*` outrank a later `!*/`; for git the last wins.
                matches = (each for each in reversed(spec.patterns) if each.match_file(f"{name}/"))
                verdict = next((each.include for each in matches), None)
            else:
                verdict = spec.check_file(name).include
            if verdict is not None:
                return verdict
        return False
