"""Which imports a project answers by itself."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from packaging.utils import canonicalize_name

from chainercompat.environments.dependencies.distribution import Distribution
from chainercompat.migration.project.discovery import Survey

COMPILED_SUFFIXES = (".pyd", ".pyx", ".so")
_SOURCE_FOLDERS = ("", "lib", "python", "src")


class OwnModules:
    def __init__(self, root: Path, survey: Survey, distributions: Iterable[Distribution]) -> None:
        self._root = root
        self._packages = {canonicalize_name(each.name) for each in distributions if each.name}
        files = {*survey.files, *survey.text_files, *survey.skipped}
        self._modules: dict[str, set[Path]] = {}
        self._folders = {part for file in files for part in file.relative_to(root).parts[:-1]}
        for file in files:
            if file.name == "__init__.py" or file.is_dir():
                folder = file if file.is_dir() else file.parent
                self._modules.setdefault(folder.name, set()).add(folder)
            elif file.suffix in (".py", *COMPILED_SUFFIXES):
                self._modules.setdefault(file.name.partition(".")[0], set()).add(file)

    def gives(self, module: str, importer: Path, *, has_rival: bool) -> bool:
        """Where a package has the same name, the project's must be in the importer's reach.

        Otherwise it counts wherever it lies, since scripts add folders to `sys.path`.
        """
        places = self._modules.get(module, set()) - {importer}
        if not has_rival:
            return bool(places) or module in self._folders or module == importer.stem
        tops = [self._root / name for name in _SOURCE_FOLDERS]
        above = [it for it in importer.parents if not (it / "__init__.py").exists()]
        return any(place.parent in (importer.parent, *above, *tops) for place in places)

    def has_package(self, package: str) -> bool:
        """`pip freeze` lists the project itself too."""
        folders = (path for paths in self._modules.values() for path in paths)
        return package in self._packages or any(
            canonicalize_name(it.name) == package and (it / "__init__.py").exists()
            for it in folders
            if it.parent == self._root
        )
