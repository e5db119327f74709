"""Respell the names that NumPy removed.

`np.float` and its like went in NumPy 1.24, and many more aliases in 2.0. Since 2.0,
`from numpy import *` also hides the builtin `max`, `min` and `round`, so `max(x, 0)` silently
gives `x`; those are imported back.
"""

import ast
from collections.abc import Iterator

from chainercompat.migration.queries.array_calls import numpy_name
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Files,
    Fix,
    Insert,
    ManualAt,
    Ref,
    Replace,
    Results,
    Rule,
    TextFile,
)

from ._cython import numpy_members
from ._driver import follow_tables, moves_of
from ._names import moved, respell, sibling

rule = Rule(
    before="size = np.product(x.shape, dtype=np.int)",
    after="size = np.prod(x.shape, dtype=int)",
    applies=Applies.ALWAYS,
)

follow_tables(rule, "numpy-names")

_MOVES = {old: new for old, new in moves_of("numpy-names").items() if old.count(".") == 1}
_CYTHON_TYPES = {"numpy.int_t": "numpy.intp_t", "numpy.long_t": "numpy.int64_t"}
_HIDDEN_BUILTINS = ("max", "min", "round")
_EXCEPTIONS = {
    f"numpy.{name}": f"numpy.exceptions.{name}"
    for name in ("AxisError", "ComplexWarning", "RankWarning", "VisibleDeprecationWarning")
}


@rule.attributes(*(old.partition(".")[2] for old in _MOVES))
def through_xp(node: ast.Attribute, file: File) -> Results:
    is_spelled_by_import = file.name_of(node) and file.is_imported(node)
    if not is_spelled_by_import and numpy_name(node, file) == node.attr:
        new = _MOVES[f"numpy.{node.attr}"]
        home, _, name = new.rpartition(".")
        edit = sibling(node, name) if home == "numpy" else Replace(node, Ref(new))
        yield Fix(node, moved(f"numpy.{node.attr}", _MOVES), edit)


@rule.references("numpy.NINF")
def negative_infinity(node: ast.expr, file: File) -> Results:
    edit = Replace(node, Code("-{}", Ref("numpy.inf")))
    yield Fix(node, "`numpy.NINF` is now `-numpy.inf`", edit)


@rule.nodes(ast.Module)
def exceptions(_: ast.Module, file: File) -> Results:
    if file.target > 2:  # Chainer 2 cannot run on a NumPy that has their new home.
        yield from respell(file, _EXCEPTIONS)


@rule.nodes(ast.ImportFrom)
def star_import(node: ast.ImportFrom, file: File) -> Results:
    if node.module == "numpy" and node.names[0].name == "*":
        used = (each for name in _HIDDEN_BUILTINS for each in file.names(name))
        free = {each.id for each in used if file.scope(each).owner_of(each.id) is None}
        if hidden := ", ".join(name for name in _HIDDEN_BUILTINS if name in free):
            edit = Insert(node, f"from builtins import {hidden}")
            yield Fix(node, f"NumPy 2's star import hides the builtin {hidden}", edit)


@rule.text_files(".pyx", ".pxd", ".pxi")
def cython(file: TextFile, _: Files) -> Iterator[ManualAt]:
    """One finding for the whole file, at the first such name."""
    moves = _MOVES | _CYTHON_TYPES
    uses = [use for use in numpy_members(file.text) if f"numpy.{use[2]}" in moves]
    advice = {}
    for use in uses:
        new = moves[f"numpy.{use[2]}"].removeprefix("builtins.").replace("numpy.", f"{use[1]}.")
        advice[use[0]] = f"`{new}` for `{use[0]}`"
    if uses:
        risk = "Cython is not migrated, and NumPy has removed names here"
        yield file.manual(uses[0].start(), f"{risk}: write {', '.join(advice.values())}")
