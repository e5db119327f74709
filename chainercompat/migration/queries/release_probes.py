"""Where a program tells Chainer's releases apart by whether a name is there."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from chainercompat.migration import api
from chainercompat.migration.queries.guards import parts_of_test
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import imported_path, literal
from chainercompat.migration.queries.version_tests import outcome, switches_fed_by
from chainercompat.migration.rules.files import File, Files


def _probing_switches(project: Files) -> dict[Any, File]:
    """Those that may rest on a `hasattr` of Chainer's, or on a flag set by trying an import."""
    sources: list[tuple[ast.AST, File]] = []
    for file in project:
        for call in file.calls("builtins.hasattr"):
            owners = (file.name_of(it) or "" for it in call.node.args[:1])
            if any(it.startswith("chainer") for it in owners) and _is_probe(call.node, file):
                sources.append((call.node, file))
        for handler in file.nodes(ast.ExceptHandler):
            flags = file.within(handler, ast.Constant)
            sources += ((it, file) for it in flags if _is_set_by_new_import(it, file))
    return switches_fed_by(sources, project)


def flipped_switches(file: File) -> Iterator[ast.If | ast.IfExp | ast.While | ast.Assert]:
    """Those that a `hasattr`, or a flag set by trying an import, now decides otherwise."""
    for switch in [it for it, home in file.project.ask(_probing_switches).items() if home is file]:
        parts = list(parts_of_test(switch.test, file))
        if any(_is_set_by_new_import(*part) for part in parts):
            yield switch
        elif any(_is_probe(*part) for part in parts):
            old, new = (outcome(switch.test, file, it) for it in (file.chainer, file.target))
            if old != new:
                yield switch


def chooses_names(switch: ast.AST, file: File) -> bool:
    """Whether its branches use what only one of the releases has: the probe is then their guard."""
    branches = [
        it for it in ast.iter_child_nodes(switch) if it is not getattr(switch, "test", None)
    ]
    nodes = [node for branch in branches for node in ast.walk(branch)]
    paths = (imported_path(it) if type(it) is ast.alias else file.name_of(it) for it in nodes)
    return any(path and _is_in_one_release(path, file) for path in paths)


def _is_probe(node: ast.AST, file: File) -> bool:
    """`hasattr(cuda, 'cupy')` asks for a GPU, not for a release."""
    if not isinstance(node, ast.Call) or not is_call_of(node, file, "builtins.hasattr"):
        return False
    return "cupy" not in map(literal, node.args[1:])


def _is_set_by_new_import(node: ast.AST, file: File) -> bool:
    """As the `False` of `except ImportError: is_new = False`."""
    if not isinstance(node, ast.Constant) or not isinstance(file.parent(node), ast.Assign):
        return False
    handler = file.parent(file.parent(node))
    if not isinstance(handler, ast.ExceptHandler):
        return False
    tried = (it for each in file.parent(handler).body for it in file.within(each, ast.alias))
    return any(_is_in_one_release(imported_path(alias), file) for alias in tried)


def _is_in_one_release(path: str, file: File) -> bool:
    if path.partition(".")[0] != "chainer":
        return False
    old, new = (api.release(it).resolve(path) for it in (file.chainer, file.target))
    return (old is None) != (new is None)
