"""Where a program asks for Chainer's version, and what its tests make of each answer."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from packaging.version import Version

from chainercompat.migration import api
from chainercompat.migration.queries.definitions import lasting_uses, origins, returned_values
from chainercompat.migration.queries.functions import callers
from chainercompat.migration.queries.guards import parts_of_test
from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.surroundings import consumer, is_call_of, member_taken
from chainercompat.migration.queries.syntax import last_name, literal, method_name, short_name
from chainercompat.migration.rules.files import File, Files

LAST_VERSIONS = {
    1: "1.24.0",
    2: "2.1.0",
    3: "3.5.0",
    4: "4.5.0",
    5: "5.4.0",
    6: "6.7.0",
    7: "7.8.1",
}

_LOOKUPS = ("pkg_resources.get_distribution",)
_TESTS = (ast.If, ast.IfExp, ast.While, ast.Assert)
_PARSERS = ("LooseVersion", "StrictVersion", "Version", "parse", "parse_version")
_CONVERSIONS: dict[str, Callable[..., Any]] = {
    f"builtins.{each.__name__}": each for each in (bool, float, int, list, str, tuple)
}
_TEXT_METHODS = ("endswith", "partition", "replace", "split", "startswith", "strip")
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}


def version_reads(file: File) -> list[ast.expr]:
    """`chainer.__version__`, and `get_distribution('chainer').version`."""
    looked_up = [
        node
        for node in file.attributes("version")
        if is_call_of(node.value, file, *_LOOKUPS)
        and [literal(each) for each in getattr(node.value, "args", ())] == ["chainer"]
    ]
    return [*file.references("chainer.__version__"), *looked_up]


def may_decide_otherwise(read: ast.expr, file: File) -> bool:
    """Whether the program may act on this version differently under the target than it did."""
    tests = file.project.ask(_tests_by_read).get(read, [])
    if not tests:
        return any(_is_taken_apart(use, file) for use in lasting_uses(read, file))
    if file.chainer > 1 and any(_chooses_names(*test) for test in tests):
        return False
    outcomes = [
        [outcome(*test, release) for release in (file.chainer, file.target)] for test in tests
    ]
    return any(old is None or old != new for old, new in outcomes)


def outcome(test: ast.expr, file: File, release: int) -> bool | None:
    """What a test comes to under a release of Chainer, or None if more goes into it."""
    try:
        return bool(_Evaluation(release).of(test, file))
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return None


def switches_fed_by(sources: Iterable[tuple[ast.AST, File]], project: Files) -> dict[Any, File]:
    """The `if`s and assertions whose tests these may go into, through variables and results."""
    found: dict[Any, File] = {}
    pending = list(sources)
    seen: set[ast.AST] = set()
    while pending:
        node, file = pending.pop()
        if node not in seen:
            seen.add(node)
            switches = (it for it in file.ancestors(node) if isinstance(it, _TESTS))
            found.update({it: file for it in switches if file.contains(it.test, node)})
            pending += _next_readers(node, file)
    return found


def _next_readers(node: ast.AST, file: File) -> Iterator[tuple[ast.AST, File]]:
    """Of what the node's statement assigns or returns. Between files, it goes by name."""
    statement, scope = file.statement(node), file.scope(node)
    if isinstance(statement, ast.Return):
        yield from file.project.ask(callers).get(scope, ())
    for target in getattr(statement, "targets", ()):
        for place in getattr(target, "elts", [target]):
            yield from ((it, file) for it in mentions(place, file, ast.Load))
            is_shared = isinstance(place, ast.Attribute) or scope is file.module.scope
            if is_shared and (name := last_name(place)):
                yield from ((it, home) for home, it in file.project.attributes(name))
                for alias, home in file.project.ask(_aliases_by_name).get(name, ()):
                    yield from ((it, home) for it in home.names(alias.asname or name))


def _aliases_by_name(project: Files) -> dict[str, list[tuple[ast.alias, File]]]:
    found: dict[str, list[tuple[ast.alias, File]]] = {}
    for file in project:
        for alias in file.nodes(ast.alias):
            found.setdefault(alias.name, []).append((alias, file))
    return found


def _tests_by_read(project: Files) -> dict[ast.AST, list[tuple[ast.expr, File]]]:
    reads = [(read, file) for file in project for read in version_reads(file)]
    found: dict[ast.AST, list[tuple[ast.expr, File]]] = {read: [] for read, _ in reads}
    for switch, file in switches_fed_by(reads, project).items():
        for part, _ in parts_of_test(switch.test, file):
            if part in found:
                found[part].append((switch.test, file))
    return found


def _chooses_names(test: ast.expr, file: File) -> bool:
    """Whether its branches name what the target lacks. In later code those stay as they are."""
    switch, target = file.parent(test), api.release(file.target)
    names = (
        file.name_of(it) or "" for it in file.references("chainer.*") if file.contains(switch, it)
    )
    is_lacking = any(
        api.release(file.chainer).resolve(it) and not target.resolve(it) for it in names
    )
    return is_lacking or bool(file.within(switch, ast.alias))


def _is_taken_apart(version: ast.expr, file: File) -> bool:
    """Rather than shown or stored."""
    parent, taker = file.parent(version), consumer(version, file)
    is_shown = taker.startswith(
        ("builtins.print", "builtins.str", "builtins.dict", "logging.", ".")
    )
    is_passed_on = isinstance(parent, ast.Call) and not is_shown
    is_examined = isinstance(parent, (ast.Compare, ast.Subscript, ast.Return))
    return is_passed_on or is_examined or member_taken(version, file) in _TEXT_METHODS


class _Evaluation:
    """Of the little language in which versions are tested. Anything else is a `LookupError`."""

    def __init__(self, release: int) -> None:
        self._release = release
        self._bound: dict[str, Any] = {}

    def of(self, node: Any, file: File) -> Any:
        if node in version_reads(file):
            return LAST_VERSIONS[self._release]
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, (ast.Tuple, ast.List)):
            kind = tuple if isinstance(node, ast.Tuple) else list
            return kind(self.of(each, file) for each in node.elts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return not self.of(node.operand, file)
        if isinstance(node, ast.BoolOp):
            combine = all if isinstance(node.op, ast.And) else any
            return combine(self.of(each, file) for each in node.values)
        if isinstance(node, ast.Compare):
            values = [self.of(each, file) for each in (node.left, *node.comparators)]
            steps = zip(node.ops, values, values[1:])
            return all(_COMPARISONS[type(kind)](left, right) for kind, left, right in steps)
        if isinstance(node, ast.Subscript):
            return self.of(node.value, file)[self.of(node.slice, file)]
        if isinstance(node, ast.Slice):
            bounds = (node.lower, node.upper, node.step)
            return slice(*(each and self.of(each, file) for each in bounds))
        if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            return list(self._of_comprehension(node, file))
        return (
            self._of_call(node, file) if isinstance(node, ast.Call) else self._of_name(node, file)
        )

    def _of_name(self, node: ast.expr, file: File) -> Any:
        if getattr(node, "id", None) in self._bound:
            return self._bound[getattr(node, "id", "")]
        (origin,) = origins(node, file)
        if origin.node is node:
            raise LookupError(node)
        return self.of(*origin)

    def _of_comprehension(self, node: ast.ListComp | ast.GeneratorExp, file: File) -> Iterator[Any]:
        (loop,) = node.generators
        if loop.ifs or not isinstance(loop.target, ast.Name):
            raise LookupError(node)
        for item in self.of(loop.iter, file):
            self._bound[loop.target.id] = item
            yield self.of(node.elt, file)

    def _of_call(self, call: ast.Call, file: File) -> Any:
        name = file.name_of(call.func) or ""
        if call.keywords:
            raise LookupError(call)
        if name == "builtins.map":
            convert = _CONVERSIONS[file.name_of(call.args[0]) or ""]
            return list(map(convert, self.of(call.args[1], file)))
        if name == "builtins.hasattr":
            return self._has(file.name_of(call.args[0]) or "", self.of(call.args[1], file))
        arguments = [self.of(each, file) for each in call.args]
        if isinstance(call.func, ast.Attribute) and method_name(call) in _TEXT_METHODS:
            return getattr(str, call.func.attr)(self.of(call.func.value, file), *arguments)
        if name:
            return (Version if short_name(name) in _PARSERS else _CONVERSIONS[name])(*arguments)
        (result,) = returned_values(call, file)
        if result is None or arguments:
            raise LookupError(call)
        return self.of(*result)

    def _has(self, owner: str, member: str) -> bool:
        if owner.partition(".")[0] != "chainer":
            raise LookupError(owner)
        release = api.release(self._release)
        return bool(release.resolve(f"{owner}.{member}")) or release.has_method(owner, member)
