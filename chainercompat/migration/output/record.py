"""What each file was written for. Migration erases that evidence, so it is noted beforehand."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import Path

from chainercompat.errors import ToolError
from chainercompat.migration.model import Detected, Origin
from chainercompat.migration.output.writing import write_atomically

STORE = ".chainercompat"
FORMAT = 1
GITIGNORE = b"# Commit the record. The originals stay here.\n*\n!/.gitignore\n!/record.json\n"


class Record:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.file = root / STORE / "record.json"
        self.origins: dict[Path, Origin] = {}
        self.migrated: set[Path] = set()
        try:
            self._parse(self.file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cure = "restore it from version control, or delete it and pass --from"
            raise ToolError(f"{self.file} is damaged ({error!r}): {cure}") from error

    def covers(self, folder: Path) -> bool:
        return any(path.is_relative_to(folder) for path in self.origins)

    def add(self, origins: Mapping[Path, Origin], migrated: Collection[Path]) -> None:
        for path, origin in origins.items():
            # The first reason is the real one; a later run only repeats the record.
            if path not in self.origins or _versions(self.origins[path]) != _versions(origin):
                self.origins[path] = origin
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
            versions = (entry["chainer"], entry["python"])
            detected = (Detected(int(each["version"]), str(each["reason"])) for each in versions)
            self.origins[self.root / name] = Origin(*detected)
            if entry["migrated"]:
                self.migrated.add(self.root / name)

    def _save(self) -> None:
        # One line a file, so that two branches merge.
        lines = [
            f"  {json.dumps(path.relative_to(self.root).as_posix())}: "
            + json.dumps({"migrated": path in self.migrated, **asdict(origin)})
            for path, origin in sorted(self.origins.items())
        ]
        text = f'{{"format": {FORMAT}, "files": {{\n' + ",\n".join(lines) + "\n}}\n"
        self.file.parent.mkdir(exist_ok=True)
        write_atomically(self.file.with_name(".gitignore"), GITIGNORE)
        write_atomically(self.file, text.encode())


def _versions(origin: Origin) -> tuple[int, int]:
    return origin.chainer.version, origin.python.version
