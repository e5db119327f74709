"""The names of libraries that a project's code needs to be there."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chainercompat.environments.dependencies.finding import place_in
from chainercompat.migration.engine.deep_stack import with_deep_stack
from chainercompat.migration.project import Project
from chainercompat.migration.project.settings import load_settings
from chainercompat.migration.queries.guards import is_guarded, python_switches
from chainercompat.migration.rules import File

# What these hold depends on the GPU, the operating system or the run.
_NOT_FIXED = ("builtins.", "__future__.", "chainer.cuda.", "chainer.backends.cuda.", "sys.")


def used_names(root: Path) -> dict[str, str]:
    """Each dotted name and each `name(keyword=)`, with the first unguarded place that uses it."""
    # Naming a Chainer has the project analysed even if no file imports one.
    project = Project(root, replace(load_settings(root, {}).options, from_chainer=7))
    return with_deep_stack(lambda: _places(project))


def _places(project: Project) -> dict[str, str]:
    files = list(project.engine.project)
    assigned = tuple(f"{name}." for file in files for name in _assigned_names(file))
    places: dict[str, str] = {}
    for file in files:
        document = project.documents[file.module.path]
        for node, name in sorted(_mentions(file), key=lambda mention: _line(mention[0], file)):
            is_assigned = f"{name.partition('(')[0]}.".startswith(assigned)
            if name in places or name.startswith(_NOT_FIXED) or is_assigned:
                continue
            if not is_guarded(node, file) and not python_switches(node, file):
                places[name] = place_in(document, _line(node, file), project.root)
    return places


def _line(node: ast.AST, file: File) -> int:
    """Python 3.9 gives an imported name no position."""
    return getattr(node, "lineno", None) or file.statement(node).lineno


def _mentions(file: File) -> Iterator[tuple[ast.AST, str]]:
    for node in [*file.references(*file.referenced_names), *file.nodes(ast.alias)]:
        if name := file.name_of(node):
            yield node, name
            call = file.parent(node)
            if isinstance(call, ast.Call) and call.func is node:
                yield from ((node, f"{name}({it.arg}=)") for it in call.keywords if it.arg)


def _assigned_names(file: File) -> Iterator[str]:
    """What the project itself puts into a library."""
    for node in file.nodes(ast.Attribute):
        if isinstance(node.ctx, ast.Store) and (owner := file.name_of(node.value)):
            yield f"{owner}.{node.attr}"
