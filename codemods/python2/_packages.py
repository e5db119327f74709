"""Which files are loaded as part of their package, and which are run as scripts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chainercompat.migration.inference.modules import Module
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.rules import File, Files


def sibling_named(name: str, file: File) -> ParsedModule | None:
    found = file.facts.finder.at(folder_of(file) / name.partition(".")[0])
    return found.parsed if found and found.parsed is not file.module else None


def folder_of(file: File) -> Path:
    return file.module.path.parent


def is_package(folder: Path, file: File) -> bool:
    module = file.facts.finder.at(folder)
    return bool(module and module.parsed and module.parsed.path.parent == folder)


def roles_of_files(files: Files) -> tuple[set[ParsedModule], set[ParsedModule]]:
    """The files that are loaded as part of their package, and those that are loaded outside it."""
    members = {file.module for file in files if file.module.path.name == "__init__.py"}
    siblings: dict[ParsedModule, set[ParsedModule]] = {file.module: set() for file in files}
    for file in files:
        imports: list[ast.Import | ast.ImportFrom] = [*file.nodes(ast.Import)]
        for node in imports + list(file.nodes(ast.ImportFrom)):
            for target, is_qualified in _targets(node, file):
                if is_qualified:
                    members.add(target)
                elif target.path.parent == folder_of(file):
                    siblings[file.module].add(target)
        members.update(_entry_points(file))
    runnable = {file.module for file in files if _is_script(file)}
    members = _closure(members, siblings)
    scripts = _closure(runnable - members, siblings)
    # What no file imports and none runs is there for the package's users.
    members = _closure(members | (siblings.keys() - scripts), siblings)
    guarded = {it for it in members if "__main__" in files.by_module[it].text and it in runnable}
    scripts |= _closure(guarded, siblings)
    return members, {it for it in scripts if it.path.name != "__init__.py"}


def _targets(node: ast.Import | ast.ImportFrom, file: File) -> Iterator[tuple[ParsedModule, bool]]:
    """Each file of the project that is imported, and whether it is by way of its package."""
    for alias in node.names:
        if isinstance(node, ast.Import):
            level, names = 0, [alias.name]
        else:
            level, names = node.level, [node.module or "", f"{node.module or ''}.{alias.name}"]
        for name in names:
            found = file.facts.finder.find(file.module, name.strip("."), level)
            if isinstance(found, Module) and found.parsed:
                yield found.parsed, bool(level) or "." in name


def _entry_points(file: File) -> Iterator[ParsedModule]:
    """The modules that a `setup.py` names as `command = package.module:function`."""
    is_setup = file.module.path.name == "setup.py"
    for name in re.findall(r"= *(\w+\.[\w.]+):\w", file.text) if is_setup else ():
        found = file.facts.finder.find(file.module, name, 0)
        if isinstance(found, Module) and found.parsed:
            yield found.parsed


def _is_script(file: File) -> bool:
    for statement in file.module.tree.body:
        if isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test):
            return True
        is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        if is_call or isinstance(statement, (ast.For, ast.While, ast.With)):
            return True
    return file.module.path.suffix != ".py"


def _closure(
    start: Iterable[ParsedModule], edges: dict[ParsedModule, set[ParsedModule]]
) -> set[ParsedModule]:
    found, pending = set(start), list(start)
    while pending:
        new = edges[pending.pop()] - found
        found |= new
        pending += new
    return found
