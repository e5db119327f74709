"""Works out which packages each side gets beside Chainer, when the user lists none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from chainercompat.environments.addons import ADD_ONS
from chainercompat.environments.dependencies import Dependency, find_dependencies, package_names
from chainercompat.environments.releases import LATEST
from chainercompat.environments.requirements import parsed
from chainercompat.environments.wishes import unpinned, why_pin_cannot_stay


class Packages(NamedTuple):
    original: tuple[str, ...] = ()
    candidate: tuple[str, ...] = ()


def project_packages(
    folders: Iterable[Path], named: Iterable[str] = (), versions: Sequence[tuple[Path, bytes]] = ()
) -> Packages:
    """What the folders import or declare, less the `named` packages, which the user has chosen.

    `versions` are the files that a side runs in place of those in its folder.
    Pins are left out, since they cannot suit both sides. Only an add-on is migrated to suit.
    """
    chosen = {package_names.present_name(each.name) for each in parsed(named)}
    covered = {*map(package_names.usual_variant, chosen), *package_names.PROVIDED}
    found: dict[str, Dependency] = {}
    for folder in dict.fromkeys(folders):
        for dependency in find_dependencies(folder, versions).wanted():
            package = package_names.usual_variant(dependency.name)
            # Only a build needs setuptools itself.
            if package not in covered and dependency.modules != ["setuptools"]:
                found.setdefault(package, dependency)
    original, candidate = [], []
    for package, dependency in sorted(found.items()):
        plain, declared = unpinned(dependency, package), dependency.declared
        if declared and (declared.url or package in ADD_ONS):
            pin = (
                f"{package} @ {declared.url}" if declared.url else f"{package}{declared.specifier}"
            )
            original.append(pin)
            candidate.append(plain if why_pin_cannot_stay(declared, package, LATEST) else pin)
        else:
            original.append(plain)
            candidate.append(plain)
    return Packages(tuple(original), tuple(candidate))
