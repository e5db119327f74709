"""Make a list where Python 2 gave one and the code needs one.

`map`, `filter`, `zip`, `range` and a dict's `keys`, `values` and `items` are lazy in Python 3. They
stay as they are where they are consumed on the spot. `xrange`, `izip`, `iteritems` and their kin
take the new names.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.hash_tables import VIEWS
from chainercompat.migration.queries.laziness import is_consumed_at_once, range_needs_list
from chainercompat.migration.queries.surroundings import is_library_method
from chainercompat.migration.queries.syntax import is_none
from chainercompat.migration.rules import (
    Applies,
    Code,
    Edit,
    File,
    Fix,
    MoveImport,
    Ref,
    Rename,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import builtin

rule = Rule(
    before="""
        order = range(10)
        np.random.shuffle(order)
        for i in xrange(10):
            squares = map(np.square, order)
    """,
    after="""
        order = list(range(10))
        np.random.shuffle(order)
        for i in range(10):
            squares = list(map(np.square, order))
    """,
    applies=Applies.PYTHON2,
)

_ITERTOOLS = {"itertools.imap": "map", "itertools.ifilter": "filter", "itertools.izip": "zip"}
_WAS_A_LIST = "Python 2 gave a list here"


@rule.references("builtins.range", "builtins.xrange")
def check_range(node: ast.expr, file: File) -> Results:
    if python_switches(node, file):
        return
    if file.name_of(node) == "builtins.xrange":
        yield Fix(node, "`xrange` is `range` in Python 3", Replace(node, builtin("range")))
    # Both are treated alike, because a later run cannot tell which of them was written.
    if file.is_called(node) and range_needs_list(file.parent(node), file):
        yield Fix(node, _WAS_A_LIST, _wrap("list", file.parent(node)))


@rule.references("builtins.map", "builtins.filter", "builtins.zip")
def check_builtin(node: ast.expr, file: File) -> Results:
    if not file.is_called(node) or python_switches(node, file):
        return
    call, name = file.parent(node), file.name_of(node)
    if name == "builtins.map" and len(call.args) > 1 and is_none(call.args[0]):
        padded = call_of(Ref("itertools.zip_longest"), *call.args[1:])
        code = call_of(builtin("list"), padded if call.args[2:] else call.args[1])
        yield Fix(node, "`map(None, ..)` is gone", Replace(call, code))
    elif is_consumed_at_once(call, file):
        return
    elif name == "builtins.filter" and call.args and file.is_a(call.args[-1], "builtins.str"):
        yield Fix(node, "Python 2 gave a string here", Replace(call, Code("''.join({})", call)))
    elif name == "builtins.filter" and call.args and file.is_a(call.args[-1], "builtins.tuple"):
        yield Fix(node, "Python 2 gave a tuple here", _wrap("tuple", call))
    else:
        yield Fix(node, _WAS_A_LIST, _wrap("list", call))


@rule.references(*_ITERTOOLS)
def check_itertools(node: ast.expr, file: File) -> Results:
    if not python_switches(node, file):
        name = _ITERTOOLS[file.name_of(node) or ""]
        edits = [Replace(node, builtin(name)), *_stay_lazy(node, file)]
        yield Fix(node, f"`i{name}` is `{name}` in Python 3", *edits)


@rule.nodes(ast.alias)
def check_import(node: ast.alias, file: File) -> Results:
    if (
        file.name_of(node) in _ITERTOOLS
        and file.is_imported(node)
        and not python_switches(node, file)
    ):
        yield Fix(node, f"`{node.name}` is gone", MoveImport(node, None))


@rule.attributes(*VIEWS)
def check_view(node: ast.Attribute, file: File) -> Results:
    if not is_library_method(node, file) or file.parent(node).args or python_switches(node, file):
        return
    if node.attr.startswith(("iter", "view")):
        name = node.attr[4:]
        edits = [Rename(node, name), *_stay_lazy(node, file)]
        yield Fix(node, f"`{node.attr}` is `{name}` in Python 3", *edits)
    elif not is_consumed_at_once(file.parent(node), file):
        yield Fix(node, _WAS_A_LIST, _wrap("list", file.parent(node)))


def _stay_lazy(node: ast.expr, file: File) -> list[Edit]:
    """`iter(..)` also tells a later run that no list is wanted."""
    if not file.is_called(node) or is_consumed_at_once(file.parent(node), file):
        return []
    is_view = isinstance(node, ast.Attribute) and node.attr.startswith("view")
    return [_wrap("list" if is_view else "iter", file.parent(node))]


def _wrap(name: str, call: ast.Call) -> Replace:
    return Replace(call, call_of(builtin(name), call))
