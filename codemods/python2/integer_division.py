"""Keep `/` between integers rounding down.

Python 3 gives a float there. Where both sides are known to be integers, `/` becomes `//`. Where one
is a float or a Variable, it stays. Elsewhere `py2.div` decides at run time.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.queries.arrays import is_floating
from chainercompat.migration.queries.integers import are_integers, must_be_whole
from chainercompat.migration.queries.surroundings import is_call_of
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

_FLOORED = "Python 2 rounded the quotient of two integers down"
_UNSURE = f"{_FLOORED}; write `//` if both sides are integers here"


@rule.nodes(ast.BinOp)
def check_quotient(node: ast.BinOp, file: File) -> Results:
    if _may_floor(node, node.left, node.right, file):
        if are_integers(node.left, node.right, file) or must_be_whole(node, file):
            yield Fix(node, _FLOORED, ReplaceOperator(node, "//"))
        elif file.plain:
            yield Manual(node, _UNSURE)
        else:
            yield Fix(node, _FLOORED, Replace(node, call_of(py2("div"), node.left, node.right)))


@rule.nodes(ast.AugAssign)
def check_in_place(node: ast.AugAssign, file: File) -> Results:
    if _may_floor(node, node.target, node.value, file):
        if are_integers(node.target, node.value, file):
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
    if are_integers(node.args[0], node.args[1], file) and isinstance(node.func, ast.Attribute):
        yield Fix(node, _FLOORED, Rename(node.func, "floor_divide"))
    else:
        yield Manual(node, f"{_FLOORED}; use `floor_divide` if both sides are integers here")


@rule.calls("chainer.report", "chainer.Reporter.report", "chainer.DictSummary.add")
def check_report(call: Call, file: File) -> Results:
    values = [value for table in call.node.args[:1] for value in getattr(table, "values", ())]
    if any(are_integers(value, value, file) for value in values):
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


def _can_repeat(target: ast.expr, file: File) -> bool:
    calls = file.within(target, ast.Call)
    return all(is_call_of(call, file, "builtins.len", "builtins.int") for call in calls)
