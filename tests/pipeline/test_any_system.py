"""The work on files, in a form that runs on Windows and macOS too."""

import json
import subprocess
import sys

import pytest

OLD = "import chainer.functions as F\nF.relu(x, use_cudnn=True)\n"
CELL = {"cell_type": "code", "metadata": {}, "outputs": [], "source": OLD.splitlines(True)}
FILES = {
    "net.py": OLD.encode(),
    "pkg/__init__.py": b"",
    "pkg/async.py": OLD.encode(),
    "pkg/crlf.py": (OLD + "print 'done'\n").replace("\n", "\r\n").encode(),
    "pkg/モデル.py": f"# coding: shift_jis\n# 学習\n{OLD}".encode("shift_jis"),
    "deep.py": f"{OLD}y = {' + '.join(['x'] * 900)}\n".encode(),
    "book.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": [CELL]}).encode(),
    "requirements.txt": b"chainer==1.24.0  # chainercompat: ignore[chainer-pin]\r\n",
}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my project/pkg").mkdir(parents=True)
    for name, data in FILES.items():
        (tmp_path / "my project" / name).write_bytes(data)
    return tmp_path / "my project"


def migrate(project, *arguments):
    command = [sys.executable, "-m", "chainercompat", "migrate", ".", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(project):
    files = {path.relative_to(project).as_posix(): path for path in project.rglob("*.*")}
    return {name: it.read_bytes() for name, it in files.items() if ".chainercompat" not in name}


def test_migrate_and_undo(project):
    migrate(project)
    migrated = contents(project)
    assert not any(b"use_cudnn" in data for data in migrated.values())
    assert migrated["pkg/crlf.py"].endswith(b"F.relu(x)\r\nprint('done')\r\n")
    assert "学習".encode("shift_jis") in migrated["pkg/モデル.py"]
    assert "pkg/async_.py" in migrated
    migrate(project, "--check")
    migrate(project, "--undo")
    assert contents(project) == FILES


def test_a_patch_has_forward_slashes_and_each_files_own_line_ends(project):
    patch = migrate(project, "--diff")
    assert b"pkg/crlf.py\n" in patch
    assert b"pkg\\" not in patch
    assert b"+print('done')\r\n" in patch
    assert b"+F.relu(x)\n" in patch
    assert contents(project) == FILES


def test_a_copy_leaves_the_source_alone(project):
    migrate(project, "--out", project.with_name("copy"))
    assert b"use_cudnn" not in (project.with_name("copy") / "pkg/async_.py").read_bytes()
    assert contents(project) == FILES
