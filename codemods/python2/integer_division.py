"""Keep `/` between integers rounding down.

Python 3 gives a float there. Where both sides are known to be integers, `/` becomes `//`. Where one
is a float or a Variable, it stays. Elsewhere `py2.div` decides at run time.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import BOOL, INT, INT_ARRAY, NONE
from chainercompat.migration.queries.arrays import is_floating
from chainercompat.migration.queries.surroundings import call_taking, is_call_of, taker
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Manual,
    Note,
    Rename,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    Results,
    Rule,
    call_of,
)

from ._common import py2

rule = Rule(
    before="""
        def steps(data, size):
            return len(data) / 2, len(data) / 2.0, len(data) / size
    """,
    after="""
        def steps(data, size):
            return len(data) // 2, len(data) / 2.0, py2.div(len(data), size)
    """,
    applies=Applies.PYTHON2,
)

_INTEGERS = frozenset({BOOL, INT, INT_ARRAY})
_TAKE_FLOAT_SLICES = ("numpy.mgrid", "numpy.ogrid", "numpy.r_", "numpy.c_", ".loc", ".ix")
_TAKE_SHAPES = ("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.ndarray", ".reshape")
_FLOORED = "Python 2 rounded the quotient of two integers down"
_UNSURE = f"{_FLOORED}; write `//` if both sides are integers here"


@rule.nodes(ast.BinOp)
def check_quotient(node: ast.BinOp, file: File) -> Results:
    if _may_floor(node, node.left, node.right, file):
        if _are_integers(node.left, node.right, file) or _must_be_whole(node, file):
            yield Fix(node, _FLOORED, ReplaceOperator(node, "//"))
        elif file.plain:
            yield Manual(node, _UNSURE)
        else:
            yield Fix(node, _FLOORED, Replace(node, call_of(py2("div"), node.left, node.right)))


@rule.nodes(ast.AugAssign)
def check_in_place(node: ast.AugAssign, file: File) -> Results:
    if _may_floor(node, node.target, node.value, file):
        if _are_integers(node.target, node.value, file):
            yield Fix(node, _FLOORED, ReplaceOperator(node, "//="))
        elif file.plain or not _can_repeat(node.target, file):
            yield Manual(node, _UNSURE)
        else:
            code = Code("{0} = {1}({0}, {2})", node.target, py2("idiv"), node.value)
            yield Fix(node, _FLOORED, ReplaceStatement(node, [code]))


@rule.calls("numpy.divide")
def check_numpy(call: Call, file: File) -> Results:
    """NumPy floored on Python 2 whatever `__future__` said."""
    node = call.node
    if len(node.args) < 2 or any(_divides_exactly(side, file) for side in node.args[:2]):
        return
    if _are_integers(node.args[0], node.args[1], file) and isinstance(node.func, ast.Attribute):
        yield Fix(node, _FLOORED, Rename(node.func, "floor_divide"))
    else:
        yield Manual(node, f"{_FLOORED}; use `floor_divide` if both sides are integers here")


@rule.calls("chainer.report", "chainer.Reporter.report", "chainer.DictSummary.add")
def check_report(call: Call, file: File) -> Results:
    values = [value for table in call.node.args[:1] for value in getattr(table, "values", ())]
    if any(_are_integers(value, value, file) for value in values):
        yield Note(
            "On Python 2, Chainer's logs rounded the mean of reported integers down. "
            "They now show it exactly."
        )


def _may_floor(node: ast.BinOp | ast.AugAssign, a: ast.expr, b: ast.expr, file: File) -> bool:
    if not isinstance(node.op, ast.Div) or not file.module.floors_division:
        return False
    return not _divides_exactly(a, file) and not _divides_exactly(b, file)


def _divides_exactly(node: ast.expr, file: File) -> bool:
    is_object = all(isinstance(value, Instance) for value in file.values(node))
    is_other = is_object or file.is_a(node, "chainer.Variable", "builtins.str")
    return is_other or is_floating(node, file)


def _are_integers(a: ast.expr, b: ast.expr, file: File) -> bool:
    return file.values(a) | file.values(b) <= _INTEGERS | NONE.alone


def _must_be_whole(node: ast.expr, file: File) -> bool:
    """A float would have been refused as a size, or as the bound of a range or a slice."""
    while isinstance(parent := file.parent(node), (ast.BinOp, ast.UnaryOp)):
        node = parent
    if isinstance(parent, ast.Slice):
        sliced = next(it for it in file.ancestors(parent) if isinstance(it, ast.Subscript)).value
        name = file.name_of(sliced) or f".{getattr(sliced, 'attr', '')}"
        return name not in _TAKE_FLOAT_SLICES
    if isinstance(parent, ast.Tuple):
        first = getattr(call_taking(parent, file), "args", [])[:1]
        return taker(parent, file) in _TAKE_SHAPES and parent in first
    return taker(node, file) in ("builtins.range", "builtins.xrange", "six.moves.range")


def _can_repeat(target: ast.expr, file: File) -> bool:
    calls = file.within(target, ast.Call)
    return all(is_call_of(call, file, "builtins.len", "builtins.int") for call in calls)
