"""Which files are loaded as part of their package, and which are run as scripts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from chainercompat.migration.graphs import closure
from chainercompat.migration.inference.modules import Module
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.queries.syntax import imported_path, literal
from chainercompat.migration.rules.files import File, Files


def implicit_imports(node: ast.stmt, file: File) -> list[ast.alias]:
    """The names of an import that Python 2 found beside the file, inside its package."""
    if not isinstance(node, (ast.Import, ast.ImportFrom)) or getattr(node, "level", None):
        return []
    folder, finder = file.module.path.parent, file.facts.finder
    is_package = finder.is_package(folder)
    if not is_package or not file.is_python2 or "absolute_import" in file.module.scope.imported:
        return []
    names = {it: getattr(node, "module", it.name).partition(".")[0] for it in node.names}
    found = {alias: finder.at(folder / name) for alias, name in names.items()}
    return [alias for alias, it in found.items() if it and it.parsed not in (None, file.module)]


def roles_of_files(files: Files) -> tuple[set[ParsedModule], set[ParsedModule]]:
    """The files that are loaded as part of their package, and those that are loaded outside it."""
    members = {file.module for file in files if file.module.path.name == "__init__.py"}
    siblings: dict[ParsedModule, set[ParsedModule]] = {file.module: set() for file in files}
    for file in files:
        for alias in file.nodes(ast.alias):
            for target, is_qualified in _targets(alias, file):
                if is_qualified:
                    members.add(target)
                elif target.path.parent == file.module.path.parent:
                    siblings[file.module].add(target)
        members.update(_entry_points(file))

    def with_siblings(modules: set[ParsedModule]) -> set[ParsedModule]:
        return set(closure(modules, siblings.__getitem__))

    runnable = {file.module for file in files if _is_script(file)}
    members = with_siblings(members)
    scripts = with_siblings(runnable - members)
    # What no file imports and none runs is there for the package's users.
    members = with_siblings(members | (siblings.keys() - scripts))
    scripts |= with_siblings({it for it in members if _has_main_guard(files.by_module[it])})
    return members, {it for it in scripts if it.path.name != "__init__.py"}


def _targets(alias: ast.alias, file: File) -> Iterator[tuple[ParsedModule, bool]]:
    """Each file of the project that is imported, and whether it is by way of its package."""
    statement = file.parent(alias)
    level, names = getattr(statement, "level", 0), [imported_path(alias)]
    if isinstance(statement, ast.ImportFrom):
        names.append(statement.module or "")
    for name in names:
        found = file.facts.finder.find(file.module, name, level)
        if isinstance(found, Module) and found.parsed:
            yield found.parsed, bool(level) or "." in name


def _entry_points(file: File) -> Iterator[ParsedModule]:
    """The modules that a `setup.py` names as `command = package.module:function`."""
    constants = file.nodes(ast.Constant) if file.module.path.name == "setup.py" else []
    for name in re.findall(
        r"= *(\w+\.[\w.]+):\w", "\n".join(filter(None, map(literal, constants)))
    ):
        found = file.facts.finder.find(file.module, name, 0)
        if isinstance(found, Module) and found.parsed:
            yield found.parsed


def _is_script(file: File) -> bool:
    for statement in file.module.tree.body:
        is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        if is_call or isinstance(statement, (ast.For, ast.While, ast.With)):
            return True
    return file.module.path.suffix != ".py" or _has_main_guard(file)


def _has_main_guard(file: File) -> bool:
    tests = (file.parent(name) for name in file.names("__name__"))
    return any(literal(side) == "__main__" for test in tests for side in ast.iter_child_nodes(test))
