"""Make implicit relative imports explicit.

Inside a package, Python 2 looked for `import layers` beside the importing file first. A script that
merely lies in a package's folder keeps its imports; a file that is used both ways gets both forms.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.packages import implicit_imports, roles_of_files
from chainercompat.migration.queries.syntax import names_in
from chainercompat.migration.rules import (
    Applies,
    File,
    Fix,
    Line,
    Manual,
    MoveImport,
    ReplaceStatement,
    Results,
    Rule,
)

rule = Rule(
    before="import layers",
    after="from . import layers",
    applies=Applies.PYTHON2,
)

_MESSAGE = "Python 3 does not look for imports inside the importer's package"


@rule.nodes(ast.Import, ast.ImportFrom)
def check(node: ast.Import | ast.ImportFrom, file: File) -> Results:
    aliases = implicit_imports(node, file)
    if not aliases or _has_both_forms(node, file):
        return
    members, scripts = file.project.ask(roles_of_files)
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
    relative = [line for it in run for line in _explicit(it, implicit_imports(it, file), file)]
    both = [Line("if __package__:"), *(Line(line, 1) for line in relative)]
    both += [Line(None, comment="else:"), *(Line(ast.unparse(it), 1) for it in run)]
    drops = (ReplaceStatement(it, []) for it in run[1:])
    return Fix(first, _MESSAGE, ReplaceStatement(first, both), *drops)


def _continues_run(node: ast.stmt, file: File) -> bool:
    block = file.module.block_of(node)
    pair = block[max(block.index(node) - 1, 0)], node
    between = file.source.lines[pair[0].lineno : node.lineno - 1]
    is_adjacent = pair[0] is not node and all(line.strip() for line in between)
    return is_adjacent and all(
        implicit_imports(it, file) and it.lineno == it.end_lineno and file.source.stands_alone(it)
        for it in pair
    )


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
    if isinstance(parent, ast.If) and "__package__" in names_in(parent.test):
        return True
    around = [it for it in file.ancestors(node) if isinstance(it, (ast.Try, ast.If))]
    has_relative = around and any(getattr(it, "level", 0) for it in ast.walk(around[0]))
    return bool(has_relative and python_switches(node, file))
