"""Writes a wheel of pure Python, with no build."""

from __future__ import annotations

import os
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from packaging.utils import canonicalize_name

from chainercompat import __version__

GENERATOR = f"Generator: chainercompat {__version__}"


@dataclass(frozen=True)
class Wheel:
    name: str
    version: str
    files: Mapping[str, str | bytes]
    requires: Sequence[str] = ()
    commands: Mapping[str, str] = field(default_factory=dict)  # Each one's `module:function`.
    scripts: Mapping[str, str] = field(default_factory=dict)  # Each one's source.

    def write(self, folder: Path) -> Path:
        stem = f"{canonicalize_name(self.name).replace('-', '_')}-{self.version}"
        folder.mkdir(parents=True, exist_ok=True)
        # Another run may be reading the wheel of that name.
        handle, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(handle, "wb") as file, zipfile.ZipFile(file, "w") as archive:
            for name, content in self._contents(stem).items():
                archive.writestr(name, content)
        return Path(draft).replace(folder / f"{stem}-py2.py3-none-any.whl")

    def _contents(self, stem: str) -> dict[str, str | bytes]:
        fields = ["Metadata-Version: 2.1", f"Name: {self.name}", f"Version: {self.version}"]
        fields += [f"Requires-Dist: {line}" for line in self.requires]
        tags = ["Tag: py2-none-any", "Tag: py3-none-any"]
        commands = [f"{name} = {target}" for name, target in self.commands.items()]
        lists = {
            "METADATA": fields,
            "WHEEL": ["Wheel-Version: 1.0", GENERATOR, "Root-Is-Purelib: true", *tags],
            "entry_points.txt": ["[console_scripts]", *commands],
        }
        files = {
            **self.files,
            **{f"{stem}.data/scripts/{name}": text for name, text in self.scripts.items()},
            **{f"{stem}.dist-info/{name}": "\n".join(it) + "\n" for name, it in lists.items()},
        }
        record = f"{stem}.dist-info/RECORD"
        return {**files, record: "".join(f'"{name}",,\n' for name in [*files, record])}
