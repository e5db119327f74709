"""Finds the dicts and sets whose order a sequence takes, and whether it can be rebuilt."""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.containers import Collection, Mapping
from chainercompat.migration.analysis.kinds import INT
from chainercompat.migration.rules import File
from chainercompat.migration.rules.nodes import leaves_ties
from chainercompat.migration.rules.surroundings import callee, method_call, taker
from chainercompat.migration.rules.variables import spellings, uses

_VIEWS = (".keys", ".items", ".iterkeys", ".iteritems", ".most_common")
_COPIES = ("builtins.list", "builtins.tuple", "builtins.iter", "six.iterkeys", "six.iteritems")
_SHRINKING = ("pop", "popitem", "clear")


def unordered_sources(node: ast.expr, file: File, depth: int = 8) -> list[ast.expr]:
    sources = _sources(node, file) if depth else []
    if sources is not None:
        return [found for each in sources for found in unordered_sources(each, file, depth - 1)]
    values = file.values(node)
    if any(isinstance(value, Collection) and value.kind == "set" for value in values):
        # Integers hash as they did.
        return [] if file.facts.elements(values) == INT.alone else [node]
    is_dict = _is_dict(node, file) and "OrderedDict" not in file.text
    return [node] if is_dict or isinstance(node, ast.SetComp) else []


def _is_dict(node: ast.expr, file: File) -> bool:
    return any(isinstance(value, Mapping) for value in file.values(node))


def _sources(node: ast.expr, file: File) -> list[ast.expr] | None:
    """What the order of a value comes from, or None if it has its own."""
    if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
        return [loop.iter for loop in node.generators]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [node.left, node.right]
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return [node.value]
    if isinstance(node, ast.Name) and not _is_dict(node, file):
        names = spellings(node, file)
        if any(method_call(name, file, "sort") for name in names):
            return []
        writes = [file.parent(it) for it in names[: names.index(node)] if type(it.ctx) is ast.Store]
        return [writes[-1].value] if writes and isinstance(writes[-1], ast.Assign) else None
    if not isinstance(node, ast.Call):
        return None
    name = callee(node, file)
    if name == "chainercompat.py2.ordered":
        return []
    if name in _VIEWS and isinstance(node.func, ast.Attribute):
        return [node.func.value]
    if name == "builtins.sorted":
        # Sorting by count leaves ties in the order in which they came.
        return node.args[:1] if leaves_ties(node) else []
    return node.args[:1] if name in _COPIES else None


def can_rebuild(source: ast.expr, file: File) -> bool:
    """Whether it got its keys one by one, in an order that Python 3 keeps, and lost none."""
    if isinstance(source, ast.Name):
        names = spellings(source, file)
        writes = [file.parent(name) for name in names if type(name.ctx) is ast.Store]
        starts = [getattr(write, "value", write) for write in writes]
        is_ours = bool(starts) and all(_starts_in_order(start, file) for start in starts)
        return is_ours and not any(_disturbs(name, file) for name in names)
    if isinstance(source, ast.Call) and callee(source, file) == "builtins.set":
        is_changed = any(_is_changed(use, file) for use in uses(source, file))
        return bool(source.args) and not is_changed and not unordered_sources(source.args[0], file)
    return _starts_in_order(source, file)


def _starts_in_order(node: ast.AST, file: File) -> bool:
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.Dict) and not node.keys
    name = callee(node, file)
    if name == "collections.Counter" and not node.keywords:
        return not any(unordered_sources(items, file) for items in node.args)
    most = {"builtins.dict": 0, "collections.defaultdict": 1}.get(name, -1)
    return len(node.args) <= most and not node.keywords


def _disturbs(name: ast.Name, file: File) -> bool:
    parent = file.parent(name)
    context = getattr(parent, "ctx", None)
    if isinstance(context, ast.Del) or method_call(name, file, *_SHRINKING):
        return True
    update = method_call(name, file, "update")
    if not (update or isinstance(context, ast.Store) or method_call(name, file, "setdefault")):
        return False
    feeds = [loop.iter for loop in file.ancestors(name) if isinstance(loop, ast.For)]
    return any(unordered_sources(feed, file) for feed in [*feeds, *(update.args if update else ())])


def _is_changed(use: ast.expr, file: File) -> bool:
    """Anything but walking or measuring a set may need a real one."""
    is_read = isinstance(file.parent(use), (ast.For, ast.comprehension, ast.Compare))
    return not is_read and not taker(use, file).startswith("builtins.")
