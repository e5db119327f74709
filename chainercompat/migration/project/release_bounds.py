"""Which Chainer releases a file's own code allows, by the tables of their names and signatures."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.scopes import Scope, bound_name
from chainercompat.migration.project.era import ANY_RELEASE, RELEASES
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.syntax import imported_path
from chainercompat.migration.rules import Call, File, Files

_V1_KEYWORDS = frozenset({"volatile", "wscale", "bias", "train", "test", "use_cudnn"})
_V1_METHODS = ("zero_grads", "clip_grads", "weight_decay", "compute_grads_norm")
_BARE_LINKS = ("chainer.Link", "chainer.Chain", "chainer.ChainList")
# What it imports counts as its own in the tables, as in a package.
_FACADE = "chainer.optimizer"
# They have more names on a machine with a GPU than the tables list.
_BY_GPU = ("chainer.cuda", "chainer.backends.cuda")


class Bound(NamedTuple):
    releases: frozenset[int]
    reason: str  # A clause, such as "net.py uses `volatile=`".


def bounds_of(file: File, name: str) -> list[Bound]:
    """They leave at least one release. `name` is what a reason calls the file."""
    if trait := _v1_trait(file):
        return [Bound(frozenset([1]), f"{name} uses {trait}, which only Chainer 1 has")]
    found: list[Bound] = []
    # In half-ported code, what is newest counts.
    for releases, trait in sorted(_traits(file), key=lambda each: -min(each[0])):
        allowed = allowed_by(found)
        if allowed & releases and allowed - releases:
            found.append(Bound(releases, f"{name} uses {trait}"))
    return found


def allowed_by(bounds: Iterable[Bound]) -> frozenset[int]:
    return ANY_RELEASE.intersection(*(bound.releases for bound in bounds))


def _since(release: int) -> frozenset[int]:
    return frozenset(later for later in RELEASES if later >= release)


def _v1_trait(file: File) -> str | None:
    # Code that asks which Chainer it runs on keeps its v1 calls for v1 alone.
    if file.references("chainer.__version__") and any(_later_traits(file)):
        return None
    for call in file.calls("chainer.*"):
        if call.is_certain and (keyword := _removed_keyword(call)):
            return f"`{keyword}=`"
        if call.is_certain and call.name.endswith(_V1_METHODS):
            return f"`{call.name.rpartition('.')[2]}()`"
    if any(file.is_variable(node.value) for node in file.attributes("volatile")):
        return "`.volatile`"
    for node in file.references("chainer.*", f"{api.SHIM_PACKAGE}.*"):
        name = file.name_of(node) or ""
        is_gone = api.release(1).member(name) and not api.release(2).resolve(name)
        is_link_in_f = isinstance(node, ast.Attribute) and (
            name.startswith("chainer.links.") and file.name_of(node.value) == "chainer.functions"
        )
        if is_gone or is_link_in_f or name.startswith(api.SHIM_PACKAGE):
            return f"`{ast.unparse(node)}`"
    return None


def _removed_keyword(call: Call) -> str | None:
    """A positional argument shows nothing: its slot has another meaning in later code."""
    for name in (keyword.arg for keyword in call.node.keywords):
        if name in _V1_KEYWORDS and call.signature and name in call.signature.keywords:
            later = api.release(2).signature(api.release(2).resolve(call.name) or call.name)
            if later is None or name not in later.keywords:
                return name
    return None


def _later_traits(file: File) -> Iterator[str]:
    """What Chainer 1 lacks, even if the code allows for that."""
    if any(file.may_be_a(node.value, "chainer.Link") for node in file.attributes("init_scope")):
        yield "`init_scope`"
    if _reads_array(file):
        yield "`.array`"
    for node in file.references("chainer.*"):
        name = file.name_of(node) or ""
        if api.release(7).member(name) and not api.release(1).resolve(name):
            yield f"`{ast.unparse(node)}`"


def _reads_array(file: File) -> bool:
    return any(file.is_variable(node.value) for node in file.attributes("array"))


def _traits(file: File) -> Iterator[tuple[frozenset[int], str]]:
    if trait := next(_later_traits(file), None):
        yield _since(2), trait
    if _reads_array(file):
        yield _since(3), "`.array`"
    if file in file.project.ask(_files_that_call_forward):
        yield _since(5), "a link whose `forward` stands in for `__call__`"
    for major, package in api.SHIM_PACKAGES.items():
        for node in file.references(f"{package}.*")[:1]:
            yield frozenset([major]), f"`{ast.unparse(node)}`"
    for place, path in _spelled_paths(file):
        if (releases := _releases_with(path)) != ANY_RELEASE and not is_guarded(place, file):
            yield releases, f"`{path}`"
    for call in file.calls("chainer.*"):
        for keyword in call.node.keywords if call.is_certain else ():
            releases = _releases_taking(call.name, keyword.arg)
            if releases != ANY_RELEASE and not is_guarded(call.node, file):
                yield releases, f"`{keyword.arg}=`"


def _spelled_paths(file: File) -> Iterator[tuple[ast.AST, str]]:
    """Chainer's names as the file's imports spell them, since a usual name hides every move."""
    imports: list[ast.Import | ast.ImportFrom] = [*file.nodes(ast.Import)]
    imports += [node for node in file.nodes(ast.ImportFrom) if not node.level]
    meanings: dict[str, set[str]] = {}
    for alias in (alias for node in imports for alias in node.names):
        path = imported_path(alias)
        is_whole = alias.asname or isinstance(file.parent(alias), ast.ImportFrom)
        meanings.setdefault(bound_name(alias), set()).add(path if is_whole else bound_name(alias))
        if path.startswith("chainer."):
            yield alias, path
    for name, (path, *others) in meanings.items():
        if path.partition(".")[0] == "chainer" and not others:
            for node in filter(file.is_imported, file.names(name)):
                yield from _attributes_of(node, path, file)


def _attributes_of(node: ast.AST, path: str, file: File) -> Iterator[tuple[ast.AST, str]]:
    while isinstance(node := file.parent(node), ast.Attribute) and type(node.ctx) is ast.Load:
        path = f"{path}.{node.attr}"
        yield node, path


@functools.cache
def _releases_with(path: str) -> frozenset[int]:
    having = frozenset(major for major in RELEASES if api.release(major).resolve(path))
    parent = path.rpartition(".")[0]
    if not having or parent in _BY_GPU:  # The tables say nothing of it.
        return ANY_RELEASE
    return having.union(major for major in RELEASES if _may_import_more(parent, major))


def _may_import_more(path: str, major: int) -> bool:
    """A table leaves out what a plain module imports, and a name that moved may live on so."""
    table = api.release(major)
    module = table.resolve(path)
    if module not in table.modules or module == _FACADE:
        return False
    return not any(other.startswith(f"{module}.") for other in table.modules)


@functools.cache
def _releases_taking(name: str, keyword: str | None) -> frozenset[int]:
    signatures = {major: api.release(major).signature_of(name) for major in RELEASES}
    if not any(each and keyword in each.keywords for each in signatures.values()):
        return ANY_RELEASE
    return frozenset(
        major
        for major, each in signatures.items()
        if each is None or each.takes_any_keyword or keyword in each.keywords
    )


def _files_that_call_forward(project: Files) -> set[File]:
    """Before Chainer 5, a call of a link that has only `forward` raised."""
    flow = project.facts.flow
    bodies = {
        target
        for cls in filter(_has_only_forward, project.facts.classes)
        for method in cls.lookup(flow, "forward")
        for target in method.targets(flow)
        if isinstance(target, Scope)
    }
    if not bodies or project.has_attribute("forward", "__call__") or _names_forward(project):
        return set()
    return {
        file
        for file in project
        if any(bodies.intersection(project.facts.reached(call)) for call in file.nodes(ast.Call))
    }


def _has_only_forward(cls: Class) -> bool:
    scopes = [each.scope for each in cls.ancestors if isinstance(each, Class)]
    bases = [each.label for each in cls.ancestors if not isinstance(each, Class)]
    return (
        bool(bases)
        and all(base in _BARE_LINKS for base in bases)
        and any(scope.binds("forward") for scope in scopes)
        and not any(scope.binds("__call__") for scope in scopes)
    )


def _names_forward(project: Files) -> bool:
    """As `getattr` would need."""
    return any(node.value == "forward" for file in project for node in file.nodes(ast.Constant))
