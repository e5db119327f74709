"""What to install for a project or a command line, and which pins cannot stay."""

from __future__ import annotations

import ctypes.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from chainercompat.environments import releases
from chainercompat.environments.addons import ADD_ONS
from chainercompat.environments.dependencies import Dependencies, Dependency, Need, package_names
from chainercompat.environments.inventory import installed_versions
from chainercompat.errors import ToolError

#: `migrate` writes for these libraries as they are today. Older releases lack what it writes.
FLOORS = {
    "filelock": "3.12",
    "h5py": "3",
    "matplotlib": "3.5",
    "numpy": "1.19",
    "opencv-python-headless": "4.5",
    "pandas": "1.3",
    "pillow": "9.1",
    "protobuf": "3.20",
    "pyyaml": "5.1",
    "scikit-image": "0.19",
    "scikit-learn": "1",
    "scipy": "1.6",
    "setuptools": "64",
    "six": "1.16",
}


@dataclass
class Wish:
    package: str
    requirement: str  # What is installed, if there is no pin or it cannot stay.
    pin: str | None = None
    pinned_in: str | None = None
    is_optional: bool = False
    modules: list[str] = field(default_factory=list)  # They must import, for the pin to stay.

    def set_pin_aside(self, reason: str) -> str:
        """Returns the sentence for the user."""
        pin, self.pin = self.pin, None
        return f"Set aside {pin} in {self.pinned_in}: {reason}"


def named_wish(text: str, release: str) -> Wish:
    """The user's own pin is never set aside."""
    try:
        wanted = Requirement(text)
    except InvalidRequirement:
        raise ToolError(f"{text!r} is no package; write a name, or `name==version`") from None
    wanted.name = package_names.present_name(wanted.name)
    if wanted.name == "chainer" and (wanted.url or release not in wanted.specifier):
        raise ToolError(f"cannot install {text} beside Chainer {release}; choose with --chainer")
    known = package_names.PACKAGE_OF_MODULE.get(text)
    if known and known != wanted.name:
        raise ToolError(f"{text} is a module; the package that gives it is {known}")
    return Wish(wanted.name, str(wanted))


def project_wishes(project: Dependencies, release: str) -> tuple[list[Wish], list[str]]:
    """The wishes, and a sentence for each pin that is set aside at once."""
    wishes, remarks = [], []
    for dependency in project.wanted():
        package = _variant(dependency)
        wish = Wish(package, unpinned(dependency, package), modules=dependency.modules)
        wish.is_optional = dependency.need is Need.OPTIONAL
        declared = dependency.declared
        if declared and (declared.specifier or declared.url or declared.extras):
            wish.pin, wish.pinned_in = _spelled(declared, package), dependency.declared_in
            if reason := why_pin_cannot_stay(declared, package, release):
                remarks.append(wish.set_pin_aside(reason))
                if package in ADD_ONS:  # The pinned release may be installed already.
                    wish.requirement += f">={ADD_ONS[package].oldest}"
        if package not in ("chainer", "chainercompat"):
            wishes.append(wish)
    return wishes, remarks


def unpinned(dependency: Dependency, package: str) -> str:
    """The loosest requirement under which `package` has the modules that the project imports."""
    tools = package_names.BUILD_TOOLS
    return tools["pkg_resources"] if "pkg_resources" in dependency.modules else package


def _spelled(declared: Requirement, package: str) -> str:
    pin = Requirement(str(declared))
    pin.name, pin.marker = package, None
    return str(pin)


def _variant(dependency: Dependency) -> str:
    """A variant that is installed stays. OpenCV with windows cannot be imported without OpenGL."""
    installed = installed_versions(sys.path)
    package = dependency.name
    if package.startswith("opencv"):
        has_opengl = sys.platform != "linux" or ctypes.util.find_library("GL")
        if not has_opengl:
            package = package.removesuffix("-headless") + "-headless"
        elif not dependency.declared:
            package = "opencv-python"
    return next((it for it in package_names.variants_of(package) if it in installed), package)


def why_pin_cannot_stay(declared: Requirement, package: str, release: str) -> str | None:
    if package == "chainer":
        fits = not declared.url and declared.specifier.contains(release)
        return None if fits else f"migrated code runs on Chainer {release}"
    if package == "chainermn" and releases.major(release) >= 5:
        return "it is now part of Chainer"
    add_on = ADD_ONS.get(package)
    floor = add_on.oldest if add_on else FLOORS.get(package_names.usual_variant(package))
    if floor and release == releases.LATEST and not _reaches(declared.specifier, Version(floor)):
        return f"migrated code needs {floor} or later"
    return None


def _reaches(specifier: SpecifierSet, floor: Version) -> bool:
    """If any release from `floor` on is allowed, so is one at a bound or just past one."""
    return any(version >= floor and version in specifier for version in _bounds(specifier, floor))


def _bounds(specifier: SpecifierSet, floor: Version) -> Iterator[Version]:
    yield floor
    for clause in specifier:
        try:
            bound = Version(clause.version.removesuffix(".*"))
        except InvalidVersion:
            continue
        yield from (bound, Version(f"{bound.base_version}.0.1"), Version(f"{bound.major + 1}"))
