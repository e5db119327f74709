"""Which of the other libraries a project uses, and in which of their releases."""

from __future__ import annotations

import ast
from datetime import date

from chainercompat.migration.api.libraries import Library, Release
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.surroundings import is_library_method
from chainercompat.migration.queries.syntax import imported_path
from chainercompat.migration.rules.files import File, Files

_END_OF_PYTHON_2 = date(2020, 1, 1)
_BUILTINS = tuple(f"builtins.{name}" for name in ("list", "tuple", "dict", "set", "str"))


def predates(file: File, release: Release) -> bool:
    """Whether the file was written for an earlier release of that library."""
    if file.is_python2 and release.day >= _END_OF_PYTHON_2:
        return True
    return file.era.library(release.library.package).predates(release.version, release.day)


def uses_library(project: Files, library: Library) -> bool:
    """Every project uses Python's own library, which has no module of its own name."""
    return not library.modules or not project.ask(_packages).isdisjoint(library.modules)


def may_be_method_of(method: ast.Attribute, library: Library, file: File) -> bool:
    """Whether it is called on what may be one of the library's objects."""
    return is_library_method(method, file) and may_be_member_of(method, library, file)


def may_be_member_of(member: ast.Attribute, library: Library, file: File) -> bool:
    """Whether it is taken from what may be one of the library's objects."""
    owner = member.value
    if not uses_library(file.project, library) or file.is_a(owner, *_BUILTINS):
        return False
    is_own_name = member.attr in file.project.ask(_own_methods)
    return not is_own_name or comes_from(owner, file, *library.modules)


def _packages(project: Files) -> set[str]:
    aliases = (alias for file in project for alias in file.nodes(ast.alias))
    return {imported_path(alias).partition(".")[0] for alias in aliases}


def _own_methods(project: Files) -> set[str]:
    return {
        function.name
        for file in project
        for function in file.nodes(ast.FunctionDef)
        if isinstance(file.parent(function), ast.ClassDef)
    }
