"""Joins a project's imports with its manifests."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement

from chainercompat.environments.dependencies import package_names, standard_library
from chainercompat.environments.dependencies.distribution import Distribution
from chainercompat.environments.dependencies.imports import imports_in
from chainercompat.environments.dependencies.manifests import Declaration, read_manifests
from chainercompat.environments.dependencies.own_modules import COMPILED_SUFFIXES, OwnModules
from chainercompat.errors import ToolError
from chainercompat.migration import sources
from chainercompat.migration.project.discovery import discover


class Need(enum.Enum):
    """How much a package is wanted. Each value completes a sentence about it."""

    REQUIRED = "is required"
    OPTIONAL = "is optional"
    GPU = "serves only a GPU"
    OTHER_FRAMEWORK = "is another framework, which no manifest asks for"
    BUILT_IN = "is part of Python 3"


@dataclass
class Dependency:
    #: None for a module that neither a manifest nor the fixed table gives a package.
    package: str | None
    need: Need
    place: str  # Where it is first imported, or else declared.
    modules: list[str] = field(default_factory=list)  # Those that the project imports.
    declared: Requirement | None = None
    declared_in: str | None = None

    @property
    def name(self) -> str:
        return self.package or self.modules[0]


@dataclass
class Dependencies:
    root: Path
    all: list[Dependency]
    distributions: list[Distribution]  # What the manifests in `root` say of the project itself.
    unread: list[str]  # The files that were passed over, each with the cause.

    def wanted(self) -> list[Dependency]:
        """Those that have a package, and that a run on a CPU can use."""
        return [it for it in self.all if it.package and it.need in (Need.REQUIRED, Need.OPTIONAL)]


def find_dependencies(root: Path, versions: Iterable[tuple[Path, bytes]] = ()) -> Dependencies:
    """`versions` are other contents that its files have had or will have, whose imports count."""
    if not root.is_dir():
        raise ToolError(f"{root} is not a folder; name the one that holds the project")
    root = root.resolve()
    survey = discover(root, text_suffixes=COMPILED_SUFFIXES)
    top = read_manifests(root)
    folders = {folder for file in survey.files for folder in file.parents if root in folder.parents}
    inner = [read_manifests(folder) for folder in sorted(folders)]
    # A subfolder's manifest may be that of the manual, or of a bundled tool.
    declarations = top.declarations + [
        each._replace(is_binding=False) for manifests in inner for each in manifests.declarations
    ]
    own = OwnModules(root, survey, [it for each in (top, *inner) for it in each.distributions])
    collector = _Collector(root, own, declarations)
    unread = top.unread
    for file in sorted(survey.files, key=lambda file: (len(file.parts), file)):
        try:
            collector.add_imports(sources.read(file))
        except sources.SourceError as error:
            unread.append((file, error.cause))
    for file, data in versions:
        if file.is_relative_to(root):
            with suppress(sources.SourceError):
                collector.add_imports(sources.load(file, data))
    collector.add_declarations()
    causes = [f"{file.relative_to(root).as_posix()}: {cause}" for file, cause in unread]
    found = sorted(collector.found.values(), key=lambda each: each.name.lower())
    return Dependencies(root, found, top.distributions, causes)


def place_in(document: sources.Document, line: int, root: Path) -> str:
    where = document.locate(line, 0)
    cell = "" if where.cell is None else f":cell {where.cell}"
    return f"{document.path.relative_to(root).as_posix()}{cell}:{where.line}"


class _Collector:
    def __init__(self, root: Path, own: OwnModules, declarations: list[Declaration]) -> None:
        self.found: dict[str, Dependency] = {}
        self._root = root
        self._own = own
        self._declarations: dict[str, list[Declaration]] = {}
        for each in _that_apply(declarations):
            package = package_names.usual_variant(package_names.present_name(each.requirement.name))
            if not own.has_package(package):
                self._declarations.setdefault(package, []).append(each)

    def add_imports(self, document: sources.Document) -> None:
        path = document.path.relative_to(self._root)
        is_for_developers = not {"doc", "docs", "tests"}.isdisjoint(path.parts[:-1])
        is_for_developers |= path.name == "setup.py"
        for module, line, is_optional in imports_in(document.tree):
            package = self._package_of(module)
            is_standard = module in standard_library.MODULES and module != "distutils"
            if is_standard or self._own.gives(module, document.path, has_rival=bool(package)):
                continue
            need = Need.OPTIONAL if is_optional or is_for_developers else Need.REQUIRED
            dependency = self._add(package, module, need, place_in(document, line, self._root))
            if module not in dependency.modules:
                dependency.modules.append(module)

    def add_declarations(self) -> None:
        for package, declarations in self._declarations.items():
            binding = [each for each in declarations if _is_wanted_unimported(package, each)]
            if binding:
                self._add(package, package, Need.REQUIRED, self._spell(binding[0].file))
            if dependency := self.found.get(package):
                pins = (it for it in declarations if it.requirement.specifier or it.requirement.url)
                requirement, file, _ = next(pins, declarations[0])
                dependency.package = package_names.present_name(requirement.name)
                dependency.declared, dependency.declared_in = requirement, self._spell(file)

    def _package_of(self, module: str) -> str | None:
        # `word_list` is given by a declared `WordList`, too.
        letters = package_names.present_name(module).replace("-", "")
        declared = next((it for it in self._declarations if it.replace("-", "") == letters), None)
        return package_names.PACKAGE_OF_MODULE.get(module, declared)

    def _add(self, package: str | None, name: str, need: Need, place: str) -> Dependency:
        if package and package_names.serves_only_a_gpu(package):
            need = Need.GPU
        elif package and package_names.is_backport(package):
            need = Need.BUILT_IN
        elif package and package_names.is_other_framework(package):
            need = need if package in self._declarations else Need.OTHER_FRAMEWORK
        dependency = self.found.setdefault(package or name, Dependency(package, need, place))
        if (dependency.need, need) == (Need.OPTIONAL, Need.REQUIRED):
            dependency.need, dependency.place = need, place
        return dependency

    def _spell(self, file: Path) -> str:
        return file.relative_to(self._root).as_posix()


def _that_apply(declarations: Iterable[Declaration]) -> Iterator[Declaration]:
    for each in declarations:
        marker = each.requirement.marker
        try:
            if marker is None or marker.evaluate({"extra": ""}):
                yield each
        except ValueError:  # A comparison that means nothing, as old setuptools allowed.
            yield each


def _is_wanted_unimported(package: str, declaration: Declaration) -> bool:
    """A conda file also lists compilers and C libraries, so only its known names count."""
    is_conda = declaration.file.suffix in (".yml", ".yaml")
    return declaration.is_binding or (is_conda and bool(package_names.modules_of(package)))
