"""The places where the analysis loses track of Chainer's modules, classes and functions."""

from __future__ import annotations

import ast
import enum
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Class, Instance
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.modules import STARS, Module
from chainercompat.migration.inference.namespaces import (
    LOOK_ALIKE,
    NAMESPACES,
    escapes_at,
    is_in_changed_package,
    is_namespace,
    may_have_changed,
)
from chainercompat.migration.inference.scopes import Scope, bound_name
from chainercompat.migration.inference.values import Values
from chainercompat.migration.queries.definitions import lasting_uses, uses
from chainercompat.migration.queries.loaded_code import EXECUTORS, archives, commands, loads
from chainercompat.migration.queries.objects import holders
from chainercompat.migration.queries.string_shapes import ANYTHING, NUMBER, shapes_of
from chainercompat.migration.queries.surroundings import (
    consumer,
    is_call_of,
    is_compared,
    is_in_isinstance,
    is_used_as_value,
    member_taken,
    method_call,
)
from chainercompat.migration.queries.syntax import has_spread
from chainercompat.migration.queries.type_tests import class_reads
from chainercompat.migration.rules.files import File, Files


class Way(enum.Enum):
    VALUE = "an expression may give one of Chainer's modules, classes or functions"
    TEXT = "`eval` or `exec` runs text that may name one"
    COMPARED = "what was found at run time meets a stock class or function in a test"
    LISTED = "the subclasses of one of Chainer's classes are listed"
    OFFERED = "a library hands one of Chainer's classes or functions on to its users"
    UNSEEN_CODE = "code arrives that was not migrated"


class Escape(NamedTuple):
    node: Any  # An expression, or the alias of an import.
    way: Way


_IMPORTERS = (
    *("builtins.__import__", "importlib.__import__", "importlib.import_module"),
    *("pkgutil.resolve_name", "pydoc.locate"),
)
_SCOPE_TABLES = ("builtins.globals", "builtins.locals", "builtins.vars")
_SEARCHERS = ("builtins.getattr", "builtins.vars", "inspect.getmembers")
_ANSWERS = api.shim_names("look_alike", "counterpart", "stock")
_VIEWS = ("items", "values", "iteritems", "itervalues")
_REMOVED_PARAMETERS = frozenset({"bias", "deterministic", "use_cudnn", "volatile", "wscale"})
_FIRST_WORD = re.compile(r"(?<![\w.*])[A-Za-z_*][\w*]*")


def escapes(file: File) -> list[Escape]:
    """Those that migrated code has not answered yet."""
    values = dict.fromkeys(
        [
            *_modules_let_go(file),
            *_modules_by_name(file),
            *_searched_scopes(file),
            *_searched_modules(file),
            *_searched_classes(file),
            *_classes_of_links(file),
            *_imported_either_way(file),
            *_partly_applied(file),
            *_mended_at_each_call(file),
        ]
    )
    found = [Escape(node, Way.VALUE) for node in values if not _is_answered(node, file)]
    found += [Escape(node, Way.COMPARED) for node in _compared(file) if node not in values]
    found += [Escape(node, Way.LISTED) for node in _listed_subclasses(file)]
    found += [Escape(node, Way.OFFERED) for node in _offered(file)]
    return found + list(_code(file))


def _is_answered(node: ast.AST, file: File) -> bool:
    is_looked_up = consumer(node, file) == "builtins.getattr"
    answerer = consumer(file.parent(node), file) if is_looked_up else ""
    is_answer = is_call_of(node, file, *_ANSWERS)
    return is_answer or consumer(node, file) in _ANSWERS or answerer.endswith(".counterpart")


def _modules_let_go(file: File) -> Iterator[ast.expr]:
    for node in file.holding_any(frozenset(NAMESPACES)):
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if is_read and escapes_at(node, file.values(node)):
            yield node


def _modules_by_name(file: File) -> Iterator[ast.expr]:
    """`import_module(name)` and `sys.modules[name]`, where the name may lead to Chainer."""
    named: list[tuple[ast.expr, ast.expr]] = [
        (call.node, call.node.args[0]) for call in file.calls(*_IMPORTERS) if call.node.args
    ]
    for table in file.references("sys.modules"):
        named += _lookups_in(table, file)
    for node, name in named:
        is_own = isinstance(name, ast.Name) and name.id == "__name__"
        if is_own:
            is_at_risk = bool(_changed_names(file.module.scope, file))
        else:
            is_at_risk = any(_may_offer_chainer(it, file) for it in shapes_of(name, file))
        if is_at_risk and _is_searched(node, file):
            yield node


def _is_searched(module: ast.expr, file: File) -> bool:
    is_only_changed = consumer(module, file).endswith((".reload", ".setattr"))
    return not is_only_changed and not isinstance(file.parent(module), ast.Expr)


def _lookups_in(table: ast.expr, file: File) -> list[tuple[ast.expr, ast.expr]]:
    """`table[key]` or `table.get(key)`, with the key."""
    parent, call = file.parent(table), method_call(table, file, "get")
    if isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load):
        return [(parent, parent.slice)]
    return [(call, call.args[0])] if call and call.args else []


def _may_offer_chainer(shape: str, file: File) -> bool:
    known, hole, _ = shape.partition(ANYTHING)
    if hole and ("chainer.".startswith(known) or known.startswith("chainer.")):
        return True
    if may_have_changed(api.usual_name(shape)):
        return True
    offering = file.project.ask(_offering_modules)
    return any(fnmatchcase(name, shape.rpartition(".")[2]) for name in offering)


def _offering_modules(project: Files) -> set[str]:
    """The project's modules that import a link, a function or the like by its name."""
    paths = (file.module.path for file in project if _changed_names(file.module.scope, file))
    return {path.parent.name if path.stem == "__init__" else path.stem for path in paths}


def _searched_scopes(file: File) -> Iterator[ast.expr]:
    """`globals()[name]` and the like."""
    for table in (call.node for call in file.calls(*_SCOPE_TABLES) if not call.node.args):
        scope = file.scope(table)
        changed = _changed_names(scope, file)
        modules = {
            it for it, usual in _imported_from_chainer(scope, file, set()) if is_namespace(usual)
        }
        for use in (table, *lasting_uses(table, file)):
            if changed and member_taken(use, file) in _VIEWS:
                yield use
            for node, key in _lookups_in(use, file):
                names = changed if file.is_called(node) else changed | modules
                if _may_be_among(shapes_of(key, file), names):
                    yield node


def _searched_modules(file: File) -> Iterator[ast.expr]:
    """`getattr(layers, name)`, where the project's `layers` has imported from Chainer."""
    for node in file.holding(lambda value: type(value) is Module):
        parent = file.parent(node)
        if consumer(node, file) not in _SEARCHERS and member_taken(node, file) != "__dict__":
            continue
        is_getattr = is_call_of(parent, file, "builtins.getattr") and len(parent.args) > 1
        shapes = shapes_of(parent.args[1], file) if is_getattr else [ANYTHING]
        homes = (each.parsed for each in file.values(node) if type(each) is Module)
        if any(it and _may_be_among(shapes, _changed_names(it.scope, file)) for it in homes):
            yield node


def _searched_classes(file: File) -> Iterator[ast.expr]:
    """`getattr(self, name)`, where the body of the class has imported from Chainer."""
    for call in (each.node for each in file.calls("builtins.getattr") if each.node.args[1:]):
        owners = (it.cls if isinstance(it, Instance) else it for it in file.values(call.args[0]))
        classes = (it for cls in owners if isinstance(cls, Class) for it in cls.ancestors)
        names = {
            name
            for cls in classes
            if isinstance(cls, Class)
            for name, aliases in cls.scope.imported.items()
            if any(_usual_names(file.values(alias)) for alias in aliases)
        }
        if names and _may_be_among(shapes_of(call.args[1], file), names):
            yield call


def _classes_of_links(file: File) -> Iterator[ast.expr]:
    """`type(link)(3, 4)` makes another built-in link, without the edits that the first one got."""
    for read, thing in class_reads(file):
        values = file.values(thing)
        is_built_in = any(it.is_a("chainer.Link") and not isinstance(it, Instance) for it in values)
        if is_built_in and any(map(file.is_called, uses(read, file))):
            yield read


def _listed_subclasses(file: File) -> Iterator[ast.expr]:
    for node in file.attributes("__subclasses__"):
        name = file.name_of(node.value) or ""
        if name.startswith("chainer.") and may_have_changed(name):
            yield node


def _may_be_among(shapes: list[str], names: set[str]) -> bool:
    globs = [shape.replace("[", "?").replace(NUMBER, "[0-9]*") for shape in shapes]
    return any(fnmatchcase(name, glob) for glob in globs for name in names)


def _changed_names(scope: Scope, file: File) -> set[str]:
    """The names that imports bind, in sight of the scope, to a link, a function or the like."""
    names = _imported_from_chainer(scope, file, set())
    return {name for name, it in names if is_in_changed_package(it) and not is_namespace(it)}


def _imported_from_chainer(scope: Scope, file: File, seen: set[Scope]) -> Iterator[tuple[str, str]]:
    """Each local name with its usual name."""
    if scope in seen:
        return
    seen.add(scope)
    for name, aliases in scope.imported.items():
        yield from ((name, it) for alias in aliases for it in _usual_names(file.values(alias)))
    if scope.parent:
        yield from _imported_from_chainer(scope.parent, file, seen)
        return
    for source in file.facts.flow.read(scope, STARS):
        if type(source) is Module and source.parsed:
            yield from _imported_from_chainer(source.parsed.scope, file, seen)
        elif source in NAMESPACES:
            yield from api.release(file.chainer).members(source.label).items()


def _usual_names(values: Values) -> list[str]:
    return [it.name for it in values if isinstance(it, External) and may_have_changed(it.name)]


def _imported_either_way(file: File) -> Iterator[ast.expr]:
    """A name that is one class of Chainer's or another, by the import that happened to run."""
    for name in dict.fromkeys(map(bound_name, file.nodes(ast.alias))):
        for node in file.names(name):
            values = file.values(node)
            if len(values) == 1 or not isinstance(node.ctx, ast.Load):
                continue
            owner = file.scope(node).owner_of(name)
            aliases = owner.imported.get(name, []) if owner else []
            imported = [it for alias in aliases for it in _usual_names(file.values(alias))]
            is_direct = any(_is_from_chainer(alias, file) for alias in aliases)
            is_tested = is_in_isinstance(node, file) or is_compared(node, file)
            if is_direct and not all(map(is_namespace, imported)) and not is_tested:
                yield node


def _is_from_chainer(alias: ast.alias, file: File) -> bool:
    return (getattr(file.parent(alias), "module", None) or "").partition(".")[0] == "chainer"


def _partly_applied(file: File) -> Iterator[ast.expr]:
    """No rule sees the calls of a `partial`, which may pass an argument that is gone."""
    for call in file.calls("functools.partial"):
        function = call.node.args[0] if call.node.args else None
        name = file.name_of(function) if function else None
        signature = api.release(file.chainer).signature(name or "")
        if function is None or signature is None:
            continue
        removed = signature.keywords & _REMOVED_PARAMETERS
        slots = [index for index, it in enumerate(signature.positional) if it in removed]
        for later in [None, *_calls_of(file.values(call.node), file.project)] if removed else ():
            both = [call.node, later] if later else [call.node]
            given = {keyword.arg for each in both for keyword in each.keywords}
            count = sum(len(each.args) for each in both) - 1
            if given & removed or any(map(has_spread, both)) or any(it < count for it in slots):
                yield function


def _mended_at_each_call(file: File) -> Iterator[ast.expr]:
    """A function whose default changed, put where its calls may not be told from others."""
    for node in file.references("chainer.functions.split_axis") if file.crosses(2) else ():
        calls = file.project.calls("chainer.functions.split_axis")
        is_lost = not all(call.is_certain and not call.is_opaque for call in calls)
        if is_used_as_value(node, file) and (is_lost or not calls):
            yield node


def _calls_of(values: Values, project: Files) -> list[ast.Call]:
    return [file.parent(it) for it, file in holders(values, project) if file.is_called(it)]


def _compared(file: File) -> Iterator[ast.expr]:
    """A shim is neither the stock class nor one of its bases."""
    for node in file.holding_any(LOOK_ALIKE.alone):
        parent = file.parent(node)
        if isinstance(parent, ast.Compare):
            sides = (parent.left, *parent.comparators)
            names = [file.name_of(it) for side in sides for it in getattr(side, "elts", [side])]
            if any(name and may_have_changed(name) for name in names):
                yield node
        elif is_in_isinstance(node, file):
            yield node


def _offered(file: File) -> Iterator[ast.alias]:
    """What a library imports only for its users, who see no sign of Chainer in the name."""
    if file.module not in file.facts.offered:
        return
    if file.module.path.name != "__init__.py" and not file.names("__all__"):
        return
    for alias in file.nodes(ast.alias):
        names = _usual_names(file.values(alias)) if _is_from_chainer(alias, file) else []
        if any(not is_namespace(it) for it in names) and not file.names(bound_name(alias)):
            yield alias


def _code(file: File) -> Iterator[Escape]:
    yield from (Escape(node, Way.UNSEEN_CODE) for node in (*archives(file), *commands(file)))
    loaders = {load.node: load for load in file.ask(loads)}
    for node in loaders:
        if node not in file.project.followed_loads:
            yield Escape(node, Way.UNSEEN_CODE)
    for call in file.calls("builtins.eval", *EXECUTORS):
        node = call.node
        if node in loaders or not node.args:
            continue
        shapes = shapes_of(node.args[0], file)
        if call.name in EXECUTORS and ANYTHING in shapes:
            yield Escape(node, Way.UNSEEN_CODE)
        elif _may_name_chainer(shapes, node, file):
            yield Escape(node, Way.TEXT)


def _may_name_chainer(shapes: list[str], call: ast.Call, file: File) -> bool:
    words = [word for shape in shapes for word in _FIRST_WORD.findall(shape.replace(NUMBER, "0"))]
    if any("chainer" in shape for shape in shapes):
        return True
    scope = file.scope(call)
    names = {name for name, _ in _imported_from_chainer(scope, file, set())}
    aliases = file.holding_any(frozenset(NAMESPACES))
    names.update(node.id for node in aliases if isinstance(node, ast.Name))
    # A namespace of the program's own making may hold a module that it took from anywhere.
    return _may_be_among(words, names) or (len(call.args) > 1 and bool(names))
