"""Keep `/` rounding down in text that is given to `eval`.

A setting such as `rate = 1/10`, read from a file, gave 0 on Python 2. `py2.expression` makes each
`/` in the text divide as it did then. Text that the code spells out without a `/` is left alone.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import Text
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import Applies, Call, File, Fix, Replace, Results, Rule, call_of

from ._common import py2

rule = Rule(
    before="rate = eval(config.get('net', 'rate'))",
    after="rate = eval(py2.expression(config.get('net', 'rate')))",
    applies=Applies.PYTHON2,
)


@rule.calls("builtins.eval")
def check(call: Call, file: File) -> Results:
    if file.module.floors_division and call.node.args and _may_divide(call.node.args[0], file):
        text = call.node.args[0]
        message = "Python 2 rounded the quotient of two integers down, in `eval` too"
        yield Fix(call.node, message, Replace(text, call_of(py2("expression"), text)))


def _may_divide(text: ast.expr, file: File) -> bool:
    made = ("chainercompat.py2.expression", "builtins.compile")
    if isinstance(text, ast.Starred) or is_call_of(text, file, *made):
        return False
    if isinstance(text, ast.Constant):
        return "/" in str(text.value)
    # `'L.' + kind` and the like build a name.
    return not all(
        isinstance(each, Text) and "/" not in each.pattern and each.pattern.strip("*")
        for each in file.values(text)
    )
