"""What can be told from here about other machines, and about the oldest uv that is allowed."""

import re
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from chainercompat.environments import (
    Spec,
    building,
    health,
    host,
    interpreters,
    processes,
    releases,
)
from chainercompat.errors import ToolError


def resolved(folder, platform, python, lines, *options):
    """The versions that uv would install there, with no compiler."""
    (folder / "wanted.txt").write_text("\n".join(lines))
    options += (
        f"--python-platform={platform}",
        f"--python-version={python}",
        "--only-binary=:all:",
    )
    listing = processes.uv_output("resolve", "pip", "compile", *options, folder / "wanted.txt")
    return dict(re.findall(r"^([\w-]+)==(\S+)", listing, re.MULTILINE))


@pytest.mark.parametrize(
    ("release", "python"), [("1.24.0", (3, 9)), ("6.7.0", (3, 11)), ("7.8.1", (3, 13))]
)
def test_each_stack_has_wheels_for_apple_silicon(tmp_path, monkeypatch, release, python):
    monkeypatch.setattr(releases, "is_apple_silicon", lambda: True)
    chainer, *others = building.uv_install_options(
        release, releases.ceilings(release, python), tmp_path
    )
    options = [each for each in others if each.startswith("--")]
    lines = [chainer, "h5py", "pillow", *host.requirements()]
    platform = "aarch64-apple-darwin"
    found = resolved(
        tmp_path, platform, releases.dotted(python), lines, *options, "--no-binary=chainer"
    )
    assert found["chainer"] == release
    assert (found["numpy"] == "1.21.6") == (release == "1.24.0")


@pytest.mark.parametrize("version", ["2.7", "3.6"])
def test_apple_silicon_is_told_which_pythons_it_lacks(tmp_path, monkeypatch, version):
    monkeypatch.setattr(releases, "is_apple_silicon", lambda: True)
    monkeypatch.setattr(interpreters, "_installed", list)
    with pytest.raises(ToolError, match=r"Apple Silicon.*CONDA_SUBDIR=osx-64"):
        interpreters.choose("1.24.0", version, tmp_path)


@pytest.mark.parametrize(("python", "major"), [("3.9", "13"), ("3.14", "14")])
def test_the_cupy_extra_has_a_wheel(tmp_path, python, major):
    extra = [line for line in metadata.requires("chainercompat") if 'extra == "cupy"' in line]
    lines = [line.replace(' and extra == "cupy"', "") for line in extra]
    found = resolved(tmp_path, "x86_64-manylinux_2_28", python, lines, "--no-deps")
    assert found["cupy-cuda12x"].partition(".")[0] == major


@pytest.mark.parametrize(
    ("version", "error", "advice"),
    [
        ("13.6.0", "RuntimeError: CuPy failed to load libnvrtc.so.12", "needs a CUDA toolkit"),
        ("14.2.0", "RuntimeError: Failed to find CUDA headers", "cupy-cuda12x[ctk]"),
        ("14.2.0", "CUDARuntimeError: cudaErrorInsufficientDriver", "needs an NVIDIA GPU"),
    ],
)
def test_an_unusable_cupy_is_a_warning(version, error, advice):
    check = health._cupy({"cupy-cuda12x": version}, health._Step(False, error))
    assert (check.is_warning, check.cure) == (True, None)
    assert advice in check.detail


def test_the_oldest_uv_lists_pythons_and_builds_an_environment(tmp_path, monkeypatch):
    (uv,) = (each for each in map(Requirement, host.requirements()) if each.name == "uv")
    oldest = str(uv).replace(">=", "==")
    target = (f"--python={sys.executable}", f"--target={tmp_path / 'uv'}")
    processes.uv("fetch", "pip", "install", *target, oldest)
    (program,) = (path for path in tmp_path.glob("uv/*/uv*") if path.stem == "uv")
    monkeypatch.setattr(processes, "find_uv_bin", lambda: program)
    assert list(interpreters._known_to_uv())
    (tmp_path / "a cell").mkdir()
    assert building.build(Spec("7.8.1", sys.executable), tmp_path / "a cell").is_file()
