import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import chainercompat
from chainercompat.environments import Spec, building, ensure, interpreters, releases
from chainercompat.environments.installing import Change, left_unmet
from chainercompat.environments.processes import InstallerError, call
from chainercompat.errors import ToolError
from support.oracle import python_of


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache, in which a build only makes a file. Lists the folders built in."""
    folders = []

    def build(spec, folder):
        folders.append(folder)
        time.sleep(0.02)
        (folder / "python").touch()
        return folder / "python"

    monkeypatch.setenv("CHAINERCOMPAT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(building, "build", build)
    return folders


def test_runs_at_once_share_one_build(builds):
    with ThreadPoolExecutor(4) as pool:
        environments = set(pool.map(ensure, [Spec("7"), Spec("7.8"), Spec("7.8.1"), Spec("7")]))
    assert len(environments) == len(builds) == 1


def test_a_killed_build_is_cleared_and_redone(builds, tmp_path):
    code = """
import os
from chainercompat.environments import Spec, building, ensure
building.build = lambda spec, folder: ((folder / "python").touch(), os._exit(9))
ensure(Spec("7"))
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    (half_built,) = tmp_path.rglob("python")
    assert ensure(Spec("7")).python.exists()
    assert len(builds) == 1
    assert not half_built.exists()


def test_an_environment_that_lost_its_python_is_rebuilt(builds):
    ensure(Spec("7")).python.unlink()
    assert ensure(Spec("7")).python.exists()


def test_rebuild_replaces_the_environment(builds):
    old, new = ensure(Spec("7")), ensure(Spec("7"), rebuild=True)
    assert (old.python.exists(), new.python.exists()) == (False, True)


def test_the_content_of_included_requirements_picks_the_environment(builds, tmp_path):
    outer, inner = tmp_path / "requirements.txt", tmp_path / "base.txt"
    outer.write_text("-r base.txt\n")
    for content in ("six==1.16", "six==1.16  # only a comment differs", "six==1.17"):
        inner.write_text(f"{content}\n-r requirements.txt")
        ensure(Spec("7", requirements=(outer,)))
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_names_the_cure(builds, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(ToolError, match="another folder in CHAINERCOMPAT_CACHE_DIR"):
        ensure(Spec("7"))


def test_a_cell_holds_this_very_package_and_none_of_its_neighbours(tmp_path):
    code = """
import importlib.util, chainercompat.codemods, libcst
print(chainercompat.__file__, importlib.util.find_spec("mypy"), sep="\\n")
"""
    output = subprocess.check_output([python_of("2.1"), "-c", code], cwd=tmp_path, text=True)
    location, neighbour = output.splitlines()
    assert Path(location).samefile(chainercompat.__file__)
    assert neighbour == "None"


@pytest.mark.parametrize(
    ("given", "release"), [("1", "1.24.0"), ("1.2", "1.2.0"), ("7.8", "7.8.1"), ("2.0.2", "2.0.2")]
)
def test_short_versions(given, release):
    assert releases.resolve(given) == release


def test_a_missing_interpreter_names_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setattr(interpreters, "_installed", list)
    with pytest.raises(ToolError, match=r"Python 3\.99 is not installed.*pyenv install 3\.99"):
        interpreters.choose("7.8.1", "3.99", tmp_path / "python")


def test_a_full_disk_is_named():
    fail = "import errno, os; raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))"
    with pytest.raises(ToolError, match="cannot copy: the disk is full"):
        call("copy", sys.executable, "-c", fail)


def test_a_downgrade_names_the_packages_that_it_leaves_wanting():
    assert "chainercompat needs six>=1.16" in left_unmet(Change("six", "1.17.0", "1.9.0"))
    assert not list(left_unmet(Change("six", "1.9.0", "1.17.0")))


@pytest.mark.parametrize(
    ("output", "cause", "lies_with_a_package"),
    [
        ("ERROR: Failed building wheel for regex\n--single-version-externally-managed", "regex", 1),
        ("setup.py install --single-version-externally-managed", "status 1", 1),
        ("error: externally-managed-environment", "may not be written to", 0),
        ("The interpreter at /usr is externally managed", "may not be written to", 0),
    ],
)
def test_a_failed_build_is_told_from_a_protected_python(output, cause, lies_with_a_package):
    error = InstallerError("install", "pip", 1, output)
    assert cause in error.cause
    assert error.lies_with_a_package == lies_with_a_package
