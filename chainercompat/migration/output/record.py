"""What each file was written for. Migration erases that evidence, so it is noted beforehand."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from chainercompat.errors import ToolError
from chainercompat.migration.model import Detected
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
        for path, era in eras.items():
            # The first reason is the real one; a later run only repeats the record.
            if path not in self.eras or _versions(self.eras[path]) != _versions(era):
                self.eras[path] = era
        self.migrated.update(migrated)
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
            self.eras[self.root / name] = Era(
                _detected(entry["chainer"]), _detected(entry["python"])
            )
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
    candidates = tuple(map(int, entry.get("candidates", ())))
    return Detected(int(entry["version"]), str(entry["reason"]), candidates)


def _versions(era: Era) -> tuple[int, int]:
    return era.chainer.version, era.python.version
