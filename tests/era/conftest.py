import json
import os
import subprocess

import pytest

from chainercompat.cli import main
from support.oracle import write_files


class Tree:
    def __init__(self, folder, capture):
        self.folder, self._capture = folder, capture

    def write(self, files):
        write_files(self.folder, files)
        return self

    def commit(self, day, files):
        self.write(files)
        when = {f"GIT_{who}_DATE": f"{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", day]):
            subprocess.run(git + words, cwd=self.folder, env={**os.environ, **when}, check=True)
        return self

    def report(self, *arguments):
        main(["migrate", *arguments])
        return self._capture.readouterr().out

    def migrate(self, *flags):
        return json.loads(self.report(".", "--format", "json", *flags))

    def versions(self, subject="chainer", *flags):
        """Of each file. A guess is given with its candidates."""
        files = self.migrate("--check", *flags)["files"]
        found = {each["path"]: each["origin"][subject] for each in files if each["origin"]}
        return {
            os.path.normpath(path): (it["version"], it["candidates"])
            if it["candidates"]
            else it["version"]
            for path, it in found.items()
        }

    def guesses(self, *flags):
        findings = self.migrate(*flags)["findings"]
        return [each for each in findings if each["rule"] == "era-guess"]


@pytest.fixture
def tree(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Tree(tmp_path, capfd)
