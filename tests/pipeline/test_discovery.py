import os
import random
import subprocess
from pathlib import Path

import pytest

from chainercompat.migration.project.discovery import discover
from chainercompat.migration.project.roots import find_root
from support.oracle import write_files


def test_finds_scripts_and_says_what_it_skips(here):
    found = ["bin/train", "main.py", "pkg/build/__init__.py", "日本語 dir/a b.py"]
    skipped = {
        "build": "build output",
        "env": "a virtual environment",
        "lib/chainer": "a copy of Chainer",
        "node_modules": "installed packages",
    }
    hidden = [f"{folder}/variable.py" for folder in [*skipped, ".ipynb_checkpoints"]]
    here.write(dict.fromkeys(found + hidden, "#!/usr/bin/env python2\n" + here.OLD))
    here.write({"env/pyvenv.cfg": "", "lib/chainer/__init__.py": "", "bin/go": "#!/bin/sh\n"})
    assert here.would_change(".") == found
    report = here.migrate(".", "--check", "--format", "json").json
    assert {each["path"]: each["reason"] for each in report["skipped"]} == skipped
    assert "a virtual environment: env" in here.migrate(".", "--check").out


def test_obeys_nested_gitignore_files(here):
    names = ["a.py", "gen_a.py", "old/a.py", "sub/gen_a.py", "sub/gen_b.py", "sub/top.py", "top.py"]
    here.write(dict.fromkeys(names, here.OLD))
    here.write({".gitignore": "gen_*\r\nold/\n/top.py\n!\nodd\\\n", "sub/.gitignore": "!gen_b.py"})
    assert here.would_change(".") == ["a.py", "sub/gen_b.py", "sub/top.py"]


def test_a_gitignore_that_lists_what_to_keep(here):
    here.write({"sub/a.py": here.OLD, "sub/b.py": here.OLD, ".gitignore": "*\n!*/\n!a.py\n"})
    assert here.would_change(".") == ["sub/a.py"]


def test_ignored_code_is_migrated_if_the_project_imports_it(here):
    ignored = ["lib/net.py", "tools/trainer.py", "deep/a.py", "local.py", "run1/model.py", "x.py"]
    here.write(dict.fromkeys([*ignored, "model.py"], here.OLD))
    here.write({"lib/__init__.py": "import deep.a\n"})
    here.write({"main.py": "import model, trainer\nfrom lib import net\nfrom . import local\n"})
    here.write({".gitignore": "lib/\ntools\ndeep\nlocal.py\nrun*\nx.py\n"})
    wanted = ["deep/a.py", "lib/net.py", "local.py", "model.py", "tools/trainer.py"]
    assert here.would_change(".") == wanted


def test_a_named_path_is_migrated_although_git_ignores_it(here):
    here.write({".git/HEAD": "", ".gitignore": "old/\n", "old/sub/a.py": here.OLD})
    assert here.would_change("old/sub") == here.would_change("old/sub/a.py") == ["old/sub/a.py"]


def test_what_git_tracks_is_not_ignored(here):
    here.write(dict.fromkeys(["a.py", "b.py", "lib/deep/a.py", "lib/deep/b.py"], here.OLD))
    here.write({".gitignore": "/*.py\nlib/\n"})
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "--force", "a.py", "lib/deep/a.py"], check=True)
    assert here.would_change(".") == ["a.py", "lib/deep/a.py"]


def test_patterns_mean_what_they_mean_to_git(here):
    names = [f"{folder}{name}.py" for folder in ("", "d/", "d/e/", "e/") for name in "ab"]
    patterns = ["d", "d/", "d/*", "d/**", "d/**/", "d/e", "d/e/**", "e/", "**/e", "*", "*/"]
    patterns += ["a.py", "/a.py", "d/a.py", "d/e/a.py", "*.py"]
    here.write(dict.fromkeys(names, ""))
    subprocess.run(["git", "init", "-q"], check=True)
    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.py"]
    choose = random.Random(0).choice
    drawn = ([choose(["", "!"]) + choose(patterns) for _ in range(3)] for _ in range(150))
    for lines in [["d/**", "!d/a.py"], *drawn]:
        here.write({".gitignore": "\n".join(lines)})
        kept = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
        assert discover(Path.cwd()).files == {Path.cwd() / name for name in kept}, lines


def test_a_copy_of_chainer_is_kept_when_each_file_is_named(here):
    names = ["a.py", "lib/chainer/__init__.py", "lib/chainer/variable.py", "lib/cupy/a.py"]
    here.write({"setup.py": "", **dict.fromkeys(names, here.OLD)})
    before = here.contents("lib")
    here.migrate(*names)
    assert here.contents("lib") == before
    assert Path("a.py").read_text() != here.OLD


def test_links_are_kept_and_never_followed(here):
    here.write({"src/a.py": here.OLD, "outside/b.py": here.OLD})
    links = {"alias.py": "a.py", "b.py": "../outside/b.py", "out": "../outside", "loop": "."}
    for name, target in {**links, "dead.py": "gone", "self.py": "self.py"}.items():
        os.symlink(target, f"src/{name}")
    os.mkfifo("src/pipe.py")
    assert here.migrate("src").status == 0
    assert (here.read("src/a.py"), here.read("outside/b.py")) == (here.NEW, here.OLD)
    assert {name: os.readlink(f"src/{name}") for name in links} == links


@pytest.mark.parametrize("glob", ["old", "old/", "old/*", "src/old", "./src/old/*.py", "**/b.py"])
def test_exclude(here, glob):
    here.write({"src/a.py": here.OLD, "src/old/b.py": here.OLD})
    assert here.would_change("src", "--exclude", glob) == ["src/a.py"]
    assert here.would_change("src/old/b.py", "--exclude", "b.*") == []


def test_the_root_is_the_nearest_marker_or_the_folder_given(here):
    here.write({"a/setup.py": "", "a/src/x.py": "", "b/src/x.py": ""})
    assert find_root(here.folder / "a/src") == here.folder / "a"
    assert find_root(here.folder / "b/src") == here.folder / "b/src"
    assert find_root(here.folder / "b/src/x.py") == here.folder / "b/src"
    here.write({"b/main.py": "from src import x\n"})
    assert find_root(here.folder / "b/src/x.py") == here.folder / "b"


def test_a_record_marks_the_root_only_of_what_it_lists(here):
    here.write({"a.py": here.OLD, "sub/b.py": here.OLD})
    here.migrate(".")
    here.write({"other/c.py": here.OLD})
    assert find_root(here.folder / "sub") == here.folder
    assert find_root(here.folder / "other") == here.folder / "other"


def test_facts_come_from_files_that_are_not_migrated_and_their_errors_do_not(here):
    user = "from names import G\n\nG.relu(x, use_cudnn=True)\n"
    others = {"setup.py": "", "names.py": "import chainer.functions as G\n", "bad.py": "def ("}
    here.write({**others, "src/user.py": user})
    run = here.migrate("src")
    assert (run.status, run.err) == (0, "")
    assert here.read("src/user.py") == user.replace(", use_cudnn=True", "")


def test_a_project_without_chainer_is_not_touched(here):
    here.write({"a.py": "print 'hello'\n"})
    assert "No file imports Chainer" in here.migrate(".").out
    assert here.contents() == {"a.py": b"print 'hello'\n"}
    assert here.would_change(".", "--from", "1") == ["a.py"]


def test_a_mended_file_still_shows_that_its_neighbours_are_python_2(here):
    here.write({"a.py": here.OLD + "half = 7 / 2\n", "b.py": "print 'a' (]\n"})
    assert here.migrate(".").status == 2
    here.write({"b.py": "print 'a'\n"})
    assert here.migrate(".").status == 0
    assert "half = 7 // 2" in here.read("a.py")
    assert here.migrate(".", "--check").status == 0


@pytest.mark.parametrize(
    ("script", "is_import"),
    [('"""\nimport nets\n"""\n', False), ("import os, nets.mlp; print 1\n", True)],
)
def test_only_a_real_import_widens_the_project(tmp_path, script, is_import):
    write_files(tmp_path, {"train.py": script, "nets/mlp.py": ""})
    assert (find_root(tmp_path / "nets/mlp.py") == tmp_path) == is_import
    write_files(tmp_path, {".gitignore": "nets/\n", ".git/HEAD": ""})
    assert (tmp_path / "nets/mlp.py" in discover(tmp_path).files) == is_import
