"""Where a name of another release lives in the target, and which spellings fail there."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator

from chainercompat.migration import api
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.modules import STARS, Module
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.rules.files import File

_MOVES = {
    r"links\.connection\.(gru|lstm|mgu|n_step_\w+|peephole|tree_lstm|zoneoutlstm)": r"links.rnn.\1",
    r"functions\.(?:activation|connection)\.(s?lstm|tree_lstm|n_step_\w+)": r"functions.rnn.\1",
    r"functions\.caffe": "links.caffe",
    r"training\.triggers\.interval": "training.triggers.interval_trigger",
    r"optimizer\.(exponential_decay_noise)": r"optimizer_hooks.gradient_noise.\1",
    r"cuda\.init": "cuda.check_cuda_available",
    r"backends\.cuda": "cuda",
    r"function\.FunctionHook": "FunctionHook",
}
# Still there as imports, which the tables do not list.
_KEPT = frozenset({"chainer.function.FunctionHook"})


@functools.cache
def exists(path: str, target: int) -> bool:
    return path in _KEPT or api.release(target).resolve(path) is not None


@functools.cache
def is_in_any_release(path: str) -> bool:
    """The tables list no private names, nor what a module only imports."""
    return any(api.release(major).resolve(path) for major in range(1, 8))


@functools.cache
def path_in(name: str, target: int) -> str | None:
    """The path that reaches, in the target, what this path reached in another release."""
    usual = api.release(1).resolve(name) or api.release(2).resolve(name) or _borrowed(name)
    moved = (re.sub(rf"^chainer\.{old}\b", f"chainer.{new}", usual) for old, new in _MOVES.items())
    candidates = (usual, *moved, api.release(7).resolve(name) or name)
    return next((path for path in candidates if exists(path, target)), None)


def _borrowed(path: str) -> str:
    """The tables list a name only where it is defined, which may be a neighbour of its module."""
    module, _, name = path.rpartition(".")
    package, v1 = module.rpartition(".")[0], api.release(1)
    neighbours = (each for each in v1.modules if each.rpartition(".")[0] == package)
    found = {v1.member(f"{each}.{name}") for each in neighbours if module in v1.modules} - {None}
    return (len(found) == 1 and not api.release(7).resolve(path) and found.pop()) or path


@functools.cache
def is_chainer_module(name: str | None) -> bool:
    return any(name in api.release(major).modules for major in range(1, 8))


def is_broken(node: ast.expr, file: File) -> bool:
    """Whether this spelling fails in the target, even once the file's imports are mended."""
    if isinstance(node, ast.Name):
        if file.module.scope.binds(node.id):
            return False
        return file.scope(node).owner_of(node.id) is None and not _is_starred(node.id, file)
    if not isinstance(node, ast.Attribute):
        return False
    owner = file.name_of(node.value)
    if owner is None or not is_chainer_module(owner):
        return False
    return _lacks(owner, node.attr, file.target) or is_broken(node.value, file)


@functools.cache
def _lacks(module: str, name: str, target: int) -> bool:
    new = path_in(module, target)
    return new is None or (
        is_in_any_release(f"{module}.{name}") and not exists(f"{new}.{name}", target)
    )


def _is_starred(name: str, file: File) -> bool:
    """Whether an `import *` still brings the name."""
    for source in _star_sources(file.module, file, set()):
        if isinstance(source, ParsedModule):
            if source.scope.binds(name):
                return True
        elif (module := path_in(source, file.target)) and exists(f"{module}.{name}", file.target):
            return True
    return False


def _star_sources(
    module: ParsedModule, file: File, seen: set[ParsedModule]
) -> Iterator[ParsedModule | str]:
    for source in file.facts.flow.read(module.scope, STARS):
        if isinstance(source, External):
            yield source.name
        elif isinstance(source, Module) and source.parsed and source.parsed not in seen:
            seen.add(source.parsed)
            yield source.parsed
            yield from _star_sources(source.parsed, file, seen)


def broken_references(file: File) -> list[tuple[ast.expr, str]]:
    """The longest dotted names that end at a module's member and fail, with their usual names."""
    found = []
    for node in file.references("chainer.*"):
        name, parent = file.name_of(node) or "", file.parent(node)
        goes_on = isinstance(parent, ast.Attribute) and is_chainer_module(name)
        if goes_on and file.name_of(parent) and is_in_any_release(f"{name}.{parent.attr}"):
            continue
        is_lost = isinstance(node, ast.Name) and _lost_its_import(node, file)
        if (
            is_in_any_release(name)
            and (is_lost or is_broken(node, file))
            and not _is_allowed_for(node, file)
        ):
            found.append((node, name))
    return found


def _lost_its_import(node: ast.Name, file: File) -> bool:
    owner = file.scope(node).owner_of(node.id) if file.ask(broken_imports) else None
    aliases = owner.imported.get(node.id, ()) if owner else ()
    return any(
        alias in aliases and node.id != "chainer" and path_in(path, file.target) is None
        for alias, path in file.ask(broken_imports)
    )


def broken_imports(file: File) -> list[tuple[ast.alias, str]]:
    """The imports from Chainer that fail in the target, each with the path that it spells."""
    found = []
    for alias in file.nodes(ast.alias):
        statement = file.parent(alias)
        is_from = isinstance(statement, ast.ImportFrom)
        module = (statement.module or "") if is_from else alias.name
        if module.partition(".")[0] != "chainer" or (is_from and statement.level):
            continue
        path = f"{module}.{alias.name}" if is_from and alias.name != "*" else module
        has_module = module in api.release(file.target).modules or module == "chainer.cuda"
        works = has_module and (exists(path, file.target) or not is_in_any_release(path))
        if not works and not _is_allowed_for(alias, file):
            found.append((alias, path))
    return found


def _is_allowed_for(node: ast.AST, file: File) -> bool:
    """A fallback in v1 code was for an earlier v1, so it is no help now."""
    return file.chainer > 1 and is_guarded(node, file)
