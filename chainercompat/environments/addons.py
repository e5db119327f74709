"""Chainer's add-ons, which pip can no longer build or Python no longer import.

Each is taken from the index as published, with no compiler, and goes through `migrate`.
"""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from chainercompat import __version__
from chainercompat.cache_folder import CACHE_VARIABLE, cache_folder
from chainercompat.environments import releases
from chainercompat.environments.dependencies import package_names
from chainercompat.environments.processes import uv
from chainercompat.environments.requirements import parsed
from chainercompat.environments.wheels import GENERATOR, Wheel
from chainercompat.errors import ToolError, explain


class AddOn(NamedTuple):
    #: The release that went with each of Chainer's seven major versions.
    by_major: tuple[str, ...]
    #: The first release that is known to work on Chainer 7 once it is migrated.
    oldest: str
    #: What it needs beyond the names that it declares.
    also: tuple[str, ...] = ()

    @property
    def last(self) -> str:
        return self.by_major[-1]


ADD_ONS = {
    "chainer-chemistry": AddOn(
        ("0.1.0", "0.1.0", "0.3.0", "0.4.0", "0.5.0", "0.6.0", "0.7.1"), "0.7.1", ("rdkit",)
    ),
    "chainercv": AddOn(
        ("0.4.11", "0.7.0", "0.8.0", "0.10.0", "0.12.0", "0.13.1", "0.13.1"), "0.13.1"
    ),
    "chainerrl": AddOn(
        ("0.1.0", "0.2.0", "0.3.0", "0.4.0", "0.6.0", "0.7.0", "0.8.0"),
        "0.6.0",
        tuple(f"{name}; python_version < '3'" for name in ("fastcache", "funcsigs", "statistics")),
    ),
    # No add-on, but ChainerRL and its users need it of their time: `step` and `seed` changed later.
    "gym": AddOn(
        ("0.9.2", "0.9.4", "0.10.5", "0.10.8", "0.12.1", "0.15.4", "0.17.3"),
        "0.10.5",
        ("pyglet<2",),
    ),
}

# Puts the modules in the wheel, and skips the step that would compile.
_WITHOUT_COMPILER = (
    "--config-setting=--global-option=build_py",
    "--config-setting=--build-option=--skip-build",
)
_EXTENSION = "chainercv/utils/bbox/_nms_gpu_post"
# ChainerCV's one extension reads the result of a GPU kernel. Bit j of row i says that box i
# suppresses box j.
EXTENSION_IN_PYTHON = """\
import numpy


def _nms_gpu_post(mask, count, bits_per_word, words_per_row):
    suppressed = numpy.zeros(words_per_row, numpy.uint64)
    kept = []
    for box, row in enumerate(mask.reshape(count, words_per_row)):
        word, bit = divmod(box, bits_per_word)
        if not int(suppressed[word]) >> bit & 1:
            kept.append(box)
            suppressed[word:] |= row[word:]
    return numpy.array(kept, numpy.int32), len(kept)
"""


def chainermn_requirements(release: str) -> list[str]:
    """ChainerMN is part of Chainer from 5 on. A machine's own MPI knows its network best."""
    runtime = "impi-rt" if sys.platform == "win32" else "mpich"
    packages = ["mpi4py"] if shutil.which("mpiexec") else ["mpi4py", runtime]
    return packages if releases.major(release) >= 5 else [*packages, "chainermn"]


class Preparer:
    """Turns requirements into what an installer can take, for one Chainer."""

    def __init__(self, release: str, *, migrated: bool, is_for_here: bool = False) -> None:
        self._release = release
        self._migrated = migrated
        self._is_for_here = is_for_here  # Then what is installed need not be migrated again.
        self._wheels: dict[tuple[str, str], tuple[Path, list[str]]] = {}

    def prepare(self, lines: list[str]) -> list[str]:
        """The add-ons among `lines`, and those that they need, become paths of wheels."""
        pending, seen, prepared = list(lines), set(), []
        while pending:
            line = pending.pop(0)
            wanted = next(parsed([line]), None)
            name = canonicalize_name(wanted.name) if wanted and not wanted.url else ""
            if name == "chainermn":
                prepared += chainermn_requirements(self._release)
            elif wanted is None or name not in ADD_ONS or self._is_past_the_last(wanted):
                prepared.append(line)
            elif name in seen:
                continue
            elif self._is_for_here and self._migrated and _is_installed(wanted):
                prepared.append(line)
            else:
                wheel, requires = self._wheel(name, str(wanted.specifier))
                prepared.append(str(wheel))
                pending += [needed for needed in requires if needed in ADD_ONS]
            seen.add(name)
        return prepared

    @staticmethod
    def _is_past_the_last(wanted: Requirement) -> bool:
        last = Version(ADD_ONS[canonicalize_name(wanted.name)].last)
        lower = (it for it in wanted.specifier if it.operator in ("==", ">=", ">", "~="))
        return any(Version(it.version.removesuffix(".*")) > last for it in lower)

    def _wheel(self, name: str, specifier: str) -> tuple[Path, list[str]]:
        if (name, specifier) not in self._wheels:
            wanted = Requirement(name + specifier)
            of_its_time = ADD_ONS[name].by_major[releases.major(self._release) - 1]
            ceiling = of_its_time if of_its_time in wanted.specifier else ADD_ONS[name].last
            wanted.specifier &= f"<={ceiling}"
            kind = "migrated" if self._migrated else "published"
            try:
                wheel = _rebuilt(wanted, self._migrated)
                path = wheel.write(cache_folder() / "add-ons" / __version__ / kind)
            except OSError as error:
                advice = f"make room, or name other folders in TMPDIR and {CACHE_VARIABLE}"
                raise ToolError(f"cannot install {name}: {explain(error)}; {advice}") from error
            self._wheels[name, specifier] = path, list(wheel.requires)
        return self._wheels[name, specifier]


def _is_installed(wanted: Requirement) -> bool:
    """Whether this environment already has the add-on, and from this chainercompat."""
    try:
        found = metadata.distribution(wanted.name)
    except metadata.PackageNotFoundError:
        return False
    is_ours = GENERATOR in (found.read_text("WHEEL") or "").splitlines()
    return is_ours and found.version in wanted.specifier


def compile_installed() -> None:
    """Otherwise the first import prints a screen of warnings about escapes in docstrings."""
    found = (importlib.util.find_spec(name.replace("-", "_")) for name in ADD_ONS)
    folders = [it for spec in found if spec for it in spec.submodule_search_locations or ()]
    if folders:
        subprocess.run([sys.executable, "-Wignore", "-m", "compileall", "-qq", *folders])


def _rebuilt(wanted: Requirement, migrated: bool) -> Wheel:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "unpacked"
        constraints = folder.with_name("build-constraints.txt")
        constraints.write_text(releases.BUILD_CONSTRAINT)
        options = (
            f"--python={sys.executable}",
            f"--target={folder}",
            "--no-deps",
            "--link-mode=copy",
        )
        build = (f"--build-constraints={constraints.as_uri()}", *_WITHOUT_COMPILER)
        uv(f"install {wanted.name}", "pip", "install", *options, *build, str(wanted))
        (published,) = metadata.distributions(path=[str(folder)])
        package = folder / wanted.name.replace("-", "_")
        paths = [path for path in sorted(package.rglob("*")) if path.is_file()]
        contents = {path: path.read_bytes() for path in paths}
        if migrated:
            contents.update(_migrated(folder, package))
        files = {path.relative_to(folder).as_posix(): data for path, data in contents.items()}
        if wanted.name == "chainercv":
            files.pop(f"{_EXTENSION}.c", None)
            files[f"{_EXTENSION}.py"] = EXTENSION_IN_PYTHON.encode()
        requires = [*_declared_names(published), *ADD_ONS[wanted.name].also]
        requires += _build_tools(contents)
        return Wheel(wanted.name, published.version, files, requires)


def _migrated(root: Path, package: Path) -> Iterator[tuple[Path, bytes]]:
    from chainercompat.migration.model import Options
    from chainercompat.migration.project import Project

    project = Project(root, Options(from_chainer=7, from_python=3))
    for path in project.documents:
        if path.is_relative_to(package):
            yield path, project.migrate(path).data


def _declared_names(published: metadata.Distribution) -> Iterator[str]:
    """Without their pins, which are of their time, and without Chainer, which is chosen apart."""
    for requirement in parsed(published.requires or []):
        name = canonicalize_name(requirement.name)
        if not requirement.marker and name != "chainer" and not package_names.is_backport(name):
            yield name


def _build_tools(contents: dict[Path, bytes]) -> list[str]:
    """They were in every environment then, so no add-on declares them."""
    from chainercompat.environments.dependencies.imports import imports_in
    from chainercompat.migration import sources

    tools = package_names.BUILD_TOOLS
    modules = {
        found.module
        for path, data in contents.items()
        if path.suffix == ".py" and any(tool.encode() in data for tool in tools)
        for found in imports_in(sources.load(path, data).tree)
    }
    return [tools[module] for module in sorted(modules & tools.keys())]
