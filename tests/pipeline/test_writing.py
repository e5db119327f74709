import errno
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from chainercompat.migration.output import journal
from chainercompat.migration.pipeline import Migration
from chainercompat.migration.project.loading import kept_originals, load_project

LSTM = "import chainer.links as L\n\nlink = L.LSTM(3, 4)\n"


def project(here):
    return {"a.py": here.OLD, "async.py": here.OLD, "b.py": LSTM + "import async\n"}


def test_modes_survive_and_unchanged_files_are_not_written(here):
    here.write({"a.py": here.OLD, "b.py": here.NEW})
    os.chmod("a.py", 0o750)
    before = os.stat("b.py")
    assert here.migrate(".").status == 0
    assert (here.read("a.py"), os.stat("a.py").st_mode & 0o777) == (here.NEW, 0o750)
    after = os.stat("b.py")
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_git_sees_the_record_and_not_the_originals(here):
    here.write({"a.py": here.OLD})
    here.migrate(".")
    subprocess.run(["git", "init", "-q"], check=True)
    seen = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True)
    assert seen.split() == [".chainercompat/.gitignore", ".chainercompat/record.json", "a.py"]
    assert str(here.folder) not in here.read(".chainercompat/record.json")


def test_a_file_edited_during_the_run_is_left_alone(here):
    def edit_meanwhile(paths):
        yield from paths
        here.write({"a.py": "mine = 1\n"})

    here.write({"a.py": here.OLD, "b.py": here.OLD})
    (failed,) = Migration(["."], progress=edit_meanwhile).write().failed
    assert failed.name == "a.py" and "changed on disk" in failed.error
    assert (here.read("a.py"), here.read("b.py")) == ("mine = 1\n", here.NEW)


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "Disk full")])
def test_a_run_stopped_at_any_write_is_finished_by_the_next(here, monkeypatch, fault):
    def write_as(name):
        here.write({f"{name}/{path}": text for path, text in project(here).items()})
        return here.contents(name)

    monkeypatch.setattr(journal, "_BATCH", 2)
    old = write_as("whole")
    here.migrate("whole")
    whole = here.contents("whole")
    for stop in itertools.count():
        steps, name = itertools.count(), f"stopped{stop}"

        def failing(real, steps=steps, stop=stop):
            def move(*arguments):
                if next(steps) >= stop:
                    raise fault
                return real(*arguments)

            return move

        write_as(name)
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", failing(Path.replace))
            patch.setattr(Path, "rename", failing(Path.rename))
            if here.migrate(name).status == 0:
                break
        sources = {data for path, data in here.contents(name).items() if path.endswith(".py")}
        assert sources <= {*old.values(), *whole.values()}
        assert here.migrate(name).status == 0
        assert here.contents(name) == whole
    assert stop > 10


def test_file_by_file_and_rule_by_rule_give_what_one_run_gives(here):
    files = {"a.py": here.OLD + "y = F.relu(1).data\n", "b.py": LSTM}
    here.write({f"{top}/{name}": text for top in "xyz" for name, text in files.items()})
    here.migrate("x")
    here.migrate("y/a.py"), here.migrate("y/b.py")
    here.migrate("z", "--ignore", "links"), here.migrate("z")
    assert "forget_bias_init=0" in here.read("x/b.py")
    for name in files:
        assert here.read(f"x/{name}") == here.read(f"y/{name}") == here.read(f"z/{name}")


def test_undo_restores_everything_after_several_runs(here):
    here.write({**project(here), "sub/c.py": here.OLD})
    before = here.contents()
    here.migrate("sub"), here.migrate(".", "--ignore", "links"), here.migrate(".")
    assert os.path.exists("async_.py")
    assert here.migrate(".", "--undo").status == 0
    assert here.contents() == before
    assert "Nothing to undo" in here.migrate(".", "--undo").out


@pytest.mark.parametrize("migrated_again", [False, True])
def test_undo_refuses_a_file_edited_by_hand(here, migrated_again):
    here.write({"a.py": here.OLD, "b.py": here.OLD})
    here.migrate(".")
    here.write({"a.py": here.NEW + "mine = F.relu(1, use_cudnn=True)\n"})
    if migrated_again:
        here.migrate(".")
    run = here.migrate(".", "--undo")
    assert run.status == 2 and "a.py: was edited by hand" in run.err
    assert "mine" in here.read("a.py") and here.read("b.py") == here.OLD
    assert [each.copy.read_text() for each in kept_originals(here.folder)] == [here.OLD]


def test_undo_keeps_a_record_that_others_still_need(here):
    here.write({"a.py": here.OLD, "b.py": here.OLD})
    here.migrate("a.py")
    shutil.rmtree(".chainercompat/originals")  # As in a fresh clone.
    here.migrate("b.py"), here.migrate(".", "--undo")
    files = json.loads(here.read(".chainercompat/record.json"))["files"]
    assert {name: files[name]["migrated"] for name in files} == {"a.py": True, "b.py": False}


def test_a_rename_never_overwrites(here):
    here.write({"async.py": here.OLD, "async_.py": "mine = 1\n"})
    run = here.migrate(".")
    assert run.status == 2 and "already exists" in run.err
    assert (here.read("async.py"), here.read("async_.py")) == (here.OLD, "mine = 1\n")


@pytest.mark.parametrize(("record", "cause"), [("<<<<", "damaged"), ('{"format": 99}', "newer")])
def test_an_unusable_record_stops_the_run(here, record, cause):
    here.write({"a.py": here.OLD, ".chainercompat/record.json": record})
    run = here.migrate(".")
    assert run.status == 2 and "record.json" in run.err and cause in run.err
    assert here.read("a.py") == here.OLD


def test_out_makes_a_whole_copy_and_leaves_the_source(here):
    here.write({f"src/{name}": text for name, text in project(here).items()})
    here.write({"src/data/x.bin": b"\0", "src/.gitignore": "data\n", "shared.txt": "far"})
    os.symlink("../shared.txt", "src/far.txt")
    os.symlink(here.folder / "src/a.py", "src/alias.py")
    before = here.contents("src")
    assert here.migrate("src", "--out", "deep/copy").status == 0
    assert here.contents("src") == before
    here.migrate("src")
    assert here.contents("deep/copy") == here.contents("src")
    assert os.readlink("deep/copy/alias.py") == "a.py"
    assert "not empty" in here.migrate("src", "--out", "deep/copy").err


def test_out_may_lie_inside_the_source(here):
    here.write({"a.py": here.OLD})
    assert here.migrate(".", "--out", "copy").status == 0
    assert sorted(os.listdir("copy")) == [".chainercompat", "a.py"]


def test_loading_a_project_writes_nothing(here):
    here.write({"a.py": here.OLD})
    assert load_project(Path("a.py")).migrate(here.folder / "a.py").text == here.NEW
    assert here.contents() == {"a.py": here.OLD.encode()}
