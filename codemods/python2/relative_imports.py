"""Make implicit relative imports explicit.

Inside a package, Python 2 looked for `import layers` beside the importing file first. A script that
merely lies in a package's folder keeps its imports; a file that is used both ways gets both forms.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from chainercompat.migration.analysis.modules import Module
from chainercompat.migration.analysis.scopes import ParsedModule, bound_name
from chainercompat.migration.rules import (
    Applies,
    File,
    Files,
    Fix,
    Line,
    Manual,
    MoveImport,
    ReplaceStatement,
    Results,
    Rule,
)

from ._common import serves_both

rule = Rule(
    before="import layers",
    after="from . import layers",
    applies=Applies.PYTHON2,
)

_MESSAGE = "Python 3 does not look for imports inside the importer's package"


@rule.nodes(ast.Import, ast.ImportFrom)
def check(node: ast.Import | ast.ImportFrom, file: File) -> Results:
    aliases = _implicit(node, file)
    if not aliases or _has_both_forms(node, file):
        return
    members, scripts = file.project.ask(_roles)
    if file.module not in members:
        return
    lines = list(_explicit(node, aliases, file))
    if file.module in scripts and file.source.stands_alone(node):
        if not _continues_run(node, file):
            yield _both_forms(node, file)
    elif file.module in scripts:
        yield Manual(node, f"{_MESSAGE}; make this relative if the file is not run as a script")
    elif isinstance(node, ast.Import) and not any("." in alias.name for alias in aliases):
        yield Fix(node, _MESSAGE, *(MoveImport(alias, f".{alias.name}") for alias in aliases))
    else:
        yield Fix(node, _MESSAGE, ReplaceStatement(node, lines))


def _both_forms(first: ast.Import | ast.ImportFrom, file: File) -> Fix:
    """One `if` serves a run of imports on consecutive lines."""
    block = file.module.block_of(first)
    later = takewhile(lambda it: _continues_run(it, file), block[block.index(first) + 1 :])
    run = [first, *(it for it in later if isinstance(it, (ast.Import, ast.ImportFrom)))]
    relative = [line for it in run for line in _explicit(it, _implicit(it, file), file)]
    both = [Line("if __package__:"), *(Line(line, 1) for line in relative)]
    both += [Line(None, comment="else:"), *(Line(ast.unparse(it), 1) for it in run)]
    drops = (ReplaceStatement(it, []) for it in run[1:])
    return Fix(first, _MESSAGE, ReplaceStatement(first, both), *drops)


def _continues_run(node: ast.stmt, file: File) -> bool:
    block = file.module.block_of(node)
    pair = block[max(block.index(node) - 1, 0)], node
    lines = file.source.lines[pair[0].lineno - 1 : node.lineno]
    if len(lines) != 2 or any("#" in line or ";" in line for line in lines):
        return False
    return all(isinstance(it, (ast.Import, ast.ImportFrom)) and _implicit(it, file) for it in pair)


def _explicit(
    node: ast.Import | ast.ImportFrom, aliases: list[ast.alias], file: File
) -> Iterator[str]:
    if isinstance(node, ast.ImportFrom):
        yield re.sub(r"^from[\s\\]+", "from .", file.source.of(node))
        return
    for alias in node.names:
        package, _, last = alias.name.rpartition(".")
        if alias not in aliases:
            yield f"import {ast.unparse(alias)}"
        elif alias.asname or not package:
            yield f"from .{package} import {last}" + f" as {alias.asname}" * bool(alias.asname)
        else:
            yield f"from . import {bound_name(alias)}"
            yield f"from .{package} import {last} as _{last}"


def _has_both_forms(node: ast.stmt, file: File) -> bool:
    parent = file.parent(node)
    if isinstance(parent, ast.If) and "__package__" in ast.unparse(parent.test):
        return True
    around = [it for it in file.ancestors(node) if isinstance(it, (ast.Try, ast.If))]
    has_relative = around and any(getattr(it, "level", 0) for it in ast.walk(around[0]))
    return bool(has_relative) and serves_both(node, file)


def _implicit(node: ast.Import | ast.ImportFrom, file: File) -> list[ast.alias]:
    if getattr(node, "level", 0) or not file.is_python2 or not _is_package(_folder(file), file):
        return []
    if "absolute_import" in file.module.scope.imported:
        return []
    names = {
        it: it.name if isinstance(node, ast.Import) else node.module or "" for it in node.names
    }
    return [alias for alias, name in names.items() if _sibling(name, file)]


def _sibling(name: str, file: File) -> ParsedModule | None:
    found = file.facts.finder.at(_folder(file) / name.partition(".")[0])
    return found.parsed if found and found.parsed is not file.module else None


def _folder(file: File) -> Path:
    return file.module.path.parent


def _is_package(folder: Path, file: File) -> bool:
    module = file.facts.finder.at(folder)
    return bool(module and module.parsed and module.parsed.path.parent == folder)


def _roles(files: Files) -> tuple[set[ParsedModule], set[ParsedModule]]:
    """The files that are loaded as part of their package, and those that are loaded outside it."""
    members = {file.module for file in files if file.module.path.name == "__init__.py"}
    siblings: dict[ParsedModule, set[ParsedModule]] = {file.module: set() for file in files}
    for file in files:
        imports: list[ast.Import | ast.ImportFrom] = [*file.nodes(ast.Import)]
        for node in imports + list(file.nodes(ast.ImportFrom)):
            for target, is_qualified in _targets(node, file):
                if is_qualified:
                    members.add(target)
                elif target.path.parent == _folder(file):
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
