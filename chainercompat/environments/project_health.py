"""Finds out whether a project's libraries are here, and have the names that it uses."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator

from chainercompat.environments.dependencies import Dependencies, Dependency, Need, package_names
from chainercompat.environments.dependencies.standard_library import MODULES
from chainercompat.environments.health import Check
from chainercompat.environments.inventory import installed_versions, main_modules
from chainercompat.environments.lookups import Missing, look_up


def examine_libraries(project: Dependencies, spelling: str) -> list[Check]:
    """`spelling` is the project's folder as the user typed it."""
    libraries = [each for each in project.all if each.package not in package_names.PROVIDED]
    missing = look_up(module for each in libraries for module in _modules_to_try(each))
    versions = installed_versions(sys.path)
    install = shlex.join(["chainercompat", "install", "--project", spelling])
    checks = [_library(each, missing, versions, install) for each in libraries]
    return checks + [Check("Skipped", cause, is_warning=True) for cause in project.unread]


def _modules_to_try(library: Dependency) -> list[str]:
    return library.modules or main_modules(library.name)


def _library(
    library: Dependency, missing: dict[str, Missing], versions: dict[str, str], install: str
) -> Check:
    faults = [missing[module] for module in _modules_to_try(library) if module in missing]
    variants = package_names.variants_of(library.name)
    found = next((f"{name} {versions[name]}" for name in variants if name in versions), None)
    if not faults and (found or library.modules):
        return Check("Library", found or library.name)
    fault = f"cannot be imported: {faults[0].error}" if faults and faults[0].error else "is missing"
    detail = f"{found or library.name} {fault} ({library.place})"
    if library.need is not Need.REQUIRED:
        return Check("Library", f"{detail}, and {library.need.value}", is_warning=True)
    if found and not library.modules:
        return Check("Library", f"{detail}, and the project does not import it", is_warning=True)
    if library.package is None:
        cure = "chainercompat install PACKAGE, for each import whose package is not known"
        return Check("Library", f"{detail}, and no manifest names its package", cure)
    return Check("Library", detail, install)


def examine_names(project: Dependencies, spelling: str) -> Iterator[Check]:
    from chainercompat.environments.used_names import used_names

    wanted = (each for each in project.all if each.need in (Need.REQUIRED, Need.OPTIONAL))
    modules = MODULES.union(*(each.modules for each in wanted))
    uses = used_names(project.root)
    places = {name: place for name, place in uses.items() if name.partition(".")[0] in modules}
    lacking: dict[Missing, str] = {}
    for name, missing in look_up(places).items():
        # A library that is missing as a whole has been reported as such.
        if "." in missing.name or missing.name in MODULES:
            lacking.setdefault(missing, places[name])
    cure = f"{shlex.join(['chainercompat', 'migrate', spelling])}  # then replace what it leaves"
    for (name, error), place in lacking.items():
        fault = f"cannot be imported: {error}" if error else "does not exist today"
        yield Check("Name", f"{name} {fault} ({place})", cure)
    if not lacking:
        yield Check("Names", "the installed libraries have all that the project uses")
