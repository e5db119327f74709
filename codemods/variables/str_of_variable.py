"""Keep a named Variable printing as its name.

From Chainer 2, `str` gives the data. A Variable without a name printed its address, which is not
worth keeping, so only parameters and projects that name their Variables are touched.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.queries.variable_uses import names_variables
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule, call_of, shim

rule = Rule(
    before="names = [str(p) for p in L.Linear(2, 3).params()]",
    after="names = [p.name for p in L.Linear(2, 3).params()]",
)

_MESSAGE = "a Variable printed as its `.name`, and now prints its data"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for whole, shown in _conversions(file):
        if file.values(shown) == PARAMETER.alone:
            yield Fix(whole, _MESSAGE, Replace(whole, Code("{}.name", shown)))
        elif file.is_variable(shown) and file.project.ask(names_variables):
            yield Fix(whole, _MESSAGE, Replace(whole, call_of(shim("str_of"), shown)))


def _conversions(file: File) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each expression that is turned into text, after the node that stands for that text."""
    for call in file.calls("builtins.str"):
        if len(call.node.args) == 1 and file.is_imported(call.node.func):
            yield call.node, call.node.args[0]
    shown = [
        each
        for call in file.calls("builtins.print", "builtins.str.format")
        for each in call.node.args
    ]
    shown += [node.value for node in file.nodes(ast.FormattedValue) if node.conversion != ord("r")]
    for node in file.nodes(ast.BinOp):
        if isinstance(node.op, ast.Mod) and file.is_a(node.left, "builtins.str"):
            shown += node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
    yield from ((each, each) for each in shown if not isinstance(each, ast.Starred))
