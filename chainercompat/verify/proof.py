"""Checks that a side was what we say it was: its Python, its Chainer and its own code."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from chainercompat.migration.output.record import Record
from chainercompat.verify.events import Recording
from chainercompat.verify.execution import Job
from chainercompat.verify.isolation.workspace import nearest
from chainercompat.verify.sides import Sides
from chainercompat.verify.verdict import Stack

_USE_PYTHON = "start the program with plain `python`, without -E, -I or -S"


class Proof:
    def __init__(self, recording: Recording, job: Job, sides: Sides) -> None:
        self._recording = recording
        self._job = job
        self._side = job.side
        self._sides = sides
        self._statements = list(_statements(recording))

    def stack(self) -> Stack | None:
        """What the side's processes said that they ran on."""
        own = [each for each in self._statements if each["is_own_python"]]
        chainer = next((each["chainer"]["version"] for each in own if each["chainer"]), None)
        return Stack(own[0]["python"], chainer) if own else None

    def escape(self) -> str | None:
        """How the command got out of its side, to follow the side's name."""
        if command := self._recording.unrecorded:
            return f"started `{command}`, a Python that is not the side's own; {_USE_PYTHON}"
        return next((text for each in self._statements for text in self._escapes(each)), None)

    def gap(self) -> str | None:
        """What a run that ended well has still not shown."""
        if not self.stack():
            return f"never started the side's own Python; {_USE_PYTHON}"
        ran_own_code = any(map(self._names_own_code, self._statements)) or any(
            event.site for event in self._recording.events("output", "loss", "print")
        )
        return None if ran_own_code else f"ran no code from {self._side.folder}"

    def _escapes(self, statement: dict[str, Any]) -> Iterator[str]:
        if not statement["is_own_python"]:
            if self._names_own_code(statement) or "chainer" in statement["modules"]:
                yield f"ran on {statement['executable']}, not on the side's Python; {_USE_PYTHON}"
            return
        chainer = statement["chainer"]
        environment = self._job.environment.root.resolve()
        if chainer and not Path(chainer["file"]).resolve().is_relative_to(environment):
            folder = Path(chainer["file"]).parent
            yield f"found Chainer {chainer['version']} in {folder}; it hides the side's own"
        script = [("__main__", word) for word in statement["arguments"][:1]]
        for module, file in (*statement["modules"].items(), *script):
            if whose := self._foreign_owner(module, Path(file)):
                yield f"ran {file}, which is {whose}; look at PYTHONPATH and `sys.path`"

    def _foreign_owner(self, module: str, file: Path) -> str | None:
        """Whose code `file` is, if it stands in for the side's own."""
        folders = self._sides.original.folder, self._sides.candidate.folder
        if file.is_relative_to(self._job.environment.root):
            return "an installed copy of the project" if self._shadows(module, file) else None
        path = self._users_path(file)
        if path and nearest(path, folders) == self._side.folder:
            return None
        real = Path(os.path.realpath(file))
        path = self._users_path(real)
        source = (path or real).with_suffix(".py") if real.suffix == ".pyc" else path or real
        if source in self._sides.original.code or source in self._sides.candidate.code:
            if not path:
                return "the project itself, not this side's copy"
            return None if nearest(path, folders) == self._side.folder else "the other side's"
        if self._side is self._sides.original and self._is_still_migrated(source):
            return "migrated code"
        return "another copy of the project" if self._shadows(module, file) else None

    def _users_path(self, seen: Path) -> Path | None:
        root = self._recording.root
        return "/" / seen.relative_to(root) if seen.is_relative_to(root) else None

    def _shadows(self, module: str, file: Path) -> bool:
        """Whether `file` was imported under the name of one of the side's modules, and differs."""
        name = module.replace(".", "/")
        for folder in ("", "src/"):
            for own in (f"{folder}{name}.py", f"{folder}{name}/__init__.py"):
                if self._side.folder / own in self._side.code:
                    with suppress(OSError):
                        return file.with_suffix(".py").read_bytes() != self._side.content(own)
        return False

    def _is_still_migrated(self, source: Path) -> bool:
        is_known = any(source in (each.path, each.current) for each in self._sides.originals)
        return not is_known and any(source in Record(folder).migrated for folder in source.parents)

    def _names_own_code(self, statement: dict[str, Any]) -> bool:
        files = map(Path, (*statement["modules"].values(), *statement["arguments"]))
        paths = filter(None, map(self._users_path, files))
        return any({path, path.parent / f"{path.stem}.py"} & self._side.code for path in paths)


def files_run(recording: Recording) -> set[str]:
    """The side's own files that the run loaded, as a `Site` names them."""
    said = _statements(recording)
    paths = (Path(it) for each in said for it in (*each["modules"].values(), *each["arguments"]))
    own = (
        path.relative_to(recording.tree) for path in paths if path.is_relative_to(recording.tree)
    )
    sources = {str(path.with_suffix(".py") if path.suffix == ".pyc" else path) for path in own}
    sites = (event.site for event in recording.events("link", "output", "loss", "call", "print"))
    return sources | {site.file for site in sites if site}


def _statements(recording: Recording) -> Iterator[dict[str, Any]]:
    for file in sorted(recording.folder.glob("*.identity")):
        for line in file.read_bytes().splitlines():
            with suppress(ValueError):  # A killed process leaves half a line.
                yield json.loads(line)
