"""What each file was written for. Migration erases that evidence, so it is noted beforehand."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from chainercompat.errors import ToolError
from chainercompat.migration.model import Detected
from chainercompat.migration.output.early_records import from_first_version
from chainercompat.migration.output.writing import write_atomically
from chainercompat.migration.project.era import Era

STORE = ".chainercompat"
FORMAT = 1
GITIGNORE = b"# Commit the record. The originals stay here.\n*\n!/.gitignore\n!/record.json\n"


class Record:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.file = root / STORE / "record.json"
        self.eras: dict[Path, Era] = {}
        self.migrated: set[Path] = set()
        #: Migrated as Chainer 1 by the first release, which did not note what rests on that.
        self.unexplained: set[Path] = set()
        #: Taken for a later Chainer by the first release, which made no edits for those.
        self.without_chainer_edits: set[Path] = set()
        try:
            self._parse(self.file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cure = "restore it from version control, or delete it and pass --from"
            raise ToolError(f"{self.file} is damaged ({error!r}): {cure}") from error

    def covers(self, folder: Path) -> bool:
        return any(path.is_relative_to(folder) for path in self.eras)

    def add(self, eras: Mapping[Path, Era], migrated: Collection[Path]) -> None:
        before = dict(self.eras), set(self.migrated)
        for path, era in eras.items():
            old = self.eras.get(path, era)
            self.eras[path] = Era(_kept(old.chainer, era.chainer), _kept(old.python, era.python))
        self.migrated.update(migrated)
        if (self.eras, self.migrated) != before:
            self._save()

    def forget(self, restored: Collection[Path]) -> None:
        if self.migrated.isdisjoint(restored):
            return
        self.migrated.difference_update(restored)
        if self.migrated:
            self._save()
        else:
            self.file.unlink()

    def _parse(self, data: bytes) -> None:
        content = json.loads(data)
        if content["format"] > FORMAT:
            raise ToolError(f"{self.file} was written by a newer chainercompat: upgrade")
        for name, entry in content["files"].items():
            era = Era(_detected(entry["chainer"]), _detected(entry["python"]))
            if "candidates" not in entry["chainer"]:
                if era.chainer.version > 1:
                    self.without_chainer_edits.add(self.root / name)
                era = from_first_version(era, entry["migrated"])
                if not era.chainer.is_provisional and entry["chainer"]["reason"] != "--from":
                    self.unexplained.add(self.root / name)
            self.eras[self.root / name] = era
            if entry["migrated"]:
                self.migrated.add(self.root / name)

    def _save(self) -> None:
        # One line a file, so that two branches merge.
        lines = [
            f"  {json.dumps(path.relative_to(self.root).as_posix())}: "
            + json.dumps({"migrated": path in self.migrated, **era.as_dict()})
            for path, era in sorted(self.eras.items())
        ]
        text = f'{{"format": {FORMAT}, "files": {{\n' + ",\n".join(lines) + "\n}}\n"
        self.file.parent.mkdir(exist_ok=True)
        write_atomically(self.file.with_name(".gitignore"), GITIGNORE)
        write_atomically(self.file, text.encode())


def _detected(entry: Mapping[str, Any]) -> Detected:
    return Detected(
        int(entry["version"]),
        str(entry["reason"]),
        tuple(map(int, entry.get("candidates", ()))),
        bool(entry.get("acted_on")),
        bool(entry.get("provisional")),
    )


def _kept(old: Detected, new: Detected) -> Detected:
    """The first reason is the real one; a later run only repeats the record."""
    return old if replace(new, reason=old.reason) == old else new
