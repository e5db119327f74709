"""The `.gitignore` files that bear on a folder."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Ignores(NamedTuple):
    specs: tuple[tuple[Path, GitIgnoreSpec], ...] = ()  # The nearest file comes first.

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
        try:
            lines = os.fsdecode((folder / ".gitignore").read_bytes()).splitlines()
        except OSError:
            return self
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in lines:
            with suppress(ValueError):  # Git passes over a malformed line too.
                patterns += GitIgnoreSpec.from_lines([line]).patterns
        return Ignores(((folder, GitIgnoreSpec(patterns)), *self.specs))

    def match(self, path: Path, is_folder: bool) -> bool:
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
