import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from chainercompat.cli import main
from support.oracle import write_files


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Workspace:
    """The working directory of a test, and the command run in it."""

    OLD = "import chainer.functions as F\n\n\ndef f(x):\n    return F.relu(x, use_cudnn=True)\n"
    NEW = OLD.replace(", use_cudnn=True", "")

    def __init__(self, folder, capture):
        self.folder, self._capture = folder, capture

    def write(self, files):
        write_files(self.folder, files)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def contents(self, name="."):
        folder = self.folder / name
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    def command(self, *arguments):
        return Run(main(arguments), *self._capture.readouterr())

    def migrate(self, *arguments):
        return self.command("migrate", *arguments)

    def would_change(self, *arguments):
        files = self.migrate(*arguments, "--check", "--format", "json").json["files"]
        return [Path(file["path"]).as_posix() for file in files if file["changed"]]


@pytest.fixture
def here(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path, capfd)
