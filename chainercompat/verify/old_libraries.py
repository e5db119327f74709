"""Gives the original the libraries of its time, whose defaults were not today's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from chainercompat.environments import Environment, Spec, ensure
from chainercompat.environments.requirements import parsed
from chainercompat.errors import ToolError
from chainercompat.migration.api import libraries
from chainercompat.migration.api.libraries import Library, Release
from chainercompat.migration.project.era import Era

# The last Python for which the libraries of 2017 have wheels.
_OLD_PYTHON = "3.6"
# A library's oldest release with a wheel for Python 3.9. OpenCV 3 has one that suits any.
_FIRST_ON_PYTHON_3_9 = {
    libraries.H5PY: "3.0",
    libraries.MATPLOTLIB: "3.3",
    libraries.OPENCV: "3.0",
    libraries.PANDAS: "1.1",
    libraries.PILLOW: "8.0",
    libraries.PYYAML: "5.4",
    libraries.SCIKIT_IMAGE: "0.18",
    libraries.SCIKIT_LEARN: "0.24",
    libraries.SCIPY: "1.5",
}
# Releases that took something away, from libraries that need no wheel for an old Python.
_ON_ANY_PYTHON = (libraries.JOBLIB["1.2"],)
_OPENCV_VARIANTS = ("opencv-python-headless", "opencv-contrib-python")
# Nothing older can be installed, or in h5py's case can open the files of later ones.
_OLDEST = (libraries.OPENCV["3.0"], libraries.PILLOW["3.0"], libraries.H5PY["2.8"])


def ensure_with_libraries_of(era: Era, spec: Spec) -> Environment:
    """Where those cannot be had, later ones serve, and `later_libraries` tells of them."""
    dated = with_libraries_of(era, spec)
    try:
        return ensure(dated)
    except ToolError:
        if dated == spec:
            raise
    return ensure(replace(spec, constraints=_unless_chosen(["pillow<10", "pyyaml<5.4"], spec)))


def with_libraries_of(era: Era, spec: Spec) -> Spec:
    """A version that the user has named stays."""
    wanted = _wanted(spec)
    plain = [
        f"{it.library.package}<{it.version}"
        for it in _ON_ANY_PYTHON
        if it.library.package in wanted
        and era.library(it.library.package).predates(it.version, it.day)
    ]
    if kept_back := _unless_chosen(plain, spec):
        spec = replace(spec, constraints=kept_back)
    limits = [
        (f"{package}<{release.version}", release)
        for release in _next_releases(era)
        for package in _packages(release.library)
    ]
    constraints = _unless_chosen([text for text, _ in limits], spec)
    used = [it for text, it in limits if text in constraints and Requirement(text).name in wanted]
    if not used:
        return spec
    constraints += kept_back
    python = spec.python
    if python != "2.7" and any(map(_needs_old_python, used)):
        python = _OLD_PYTHON
    if libraries.SCIKIT_IMAGE["0.14"] in used:  # Before it, it took private names from NumPy.
        constraints += _unless_chosen(["numpy<1.16"], spec)
    # Any package may bring SciPy, which before 1.1 imported parts of NumPy's test tools.
    elif python == _OLD_PYTHON and {"scipy<1.0", "scipy<1.1"} & set(constraints):
        constraints += _unless_chosen(["numpy<1.18"], spec)
    return replace(spec, python=python, constraints=constraints)


def _wanted(spec: Spec) -> set[str]:
    return {canonicalize_name(it.name) for it in parsed([*spec.requested(), *spec.if_possible])}


def later_libraries(era: Era, environment: Environment, spec: Spec | None = None) -> Iterator[str]:
    """A warning for each library in the original's environment that is later than its time."""
    installed = dict(environment.versions())
    if spec and "pyyaml" not in _wanted(spec):  # It is there only for chainercompat's own use.
        installed.pop("pyyaml", None)
    for release in _next_releases(era):
        for version in filter(None, map(installed.get, _packages(release.library))):
            if version not in Requirement(f"library<{release.version}").specifier:
                yield (
                    f"Warning: the original ran with {release.library.title} {version}, though "
                    f"its time was before {release.version}; a changed default may go unseen."
                )


def _next_releases(era: Era) -> Iterator[Release]:
    """For each library, the first release that the project did not have yet."""
    for library in _FIRST_ON_PYTHON_3_9:
        time = era.library(library.package)
        releases = (it for it in library.releases.values() if it not in _OLDEST)
        if release := next((it for it in releases if time.predates(it.version, it.day)), None):
            yield release


def _needs_old_python(next_release: Release) -> bool:
    library = next_release.library
    return next_release.day <= library[_FIRST_ON_PYTHON_3_9[library]].day


def _packages(library: Library) -> tuple[str, ...]:
    return (library.package, *(_OPENCV_VARIANTS if library is libraries.OPENCV else ()))


def _unless_chosen(constraints: list[str], spec: Spec) -> tuple[str, ...]:
    requirements = parsed([*spec.requested(), *spec.if_possible])
    chosen = {canonicalize_name(it.name) for it in requirements if it.specifier or it.url}
    return tuple(text for text in constraints if Requirement(text).name not in chosen)
