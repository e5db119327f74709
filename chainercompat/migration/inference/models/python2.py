"""`chainercompat.py2` gives what the code that it replaced gave, so that a second run agrees."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.externals import external, models_function, returns
from chainercompat.migration.inference.kinds import FLOAT, INT, STR
from chainercompat.migration.inference.operators import binary
from chainercompat.migration.inference.values import Arguments, Flow, Values

returns("chainercompat.py2", "round", FLOAT)
returns("chainercompat.py2", "cmp", INT)
returns("chainercompat.py2", "decode", STR)


@models_function("chainercompat.py2", "div idiv")
def _divide(flow: Flow, name: str, arguments: Arguments) -> Values:
    return binary(flow, ast.Div(), arguments.get(0), arguments.get(1), floors=True)


@models_function("chainercompat.py2.random", "*")
def _draw(flow: Flow, name: str, arguments: Arguments) -> Values:
    return external(name.removeprefix("chainercompat.py2.")).call(flow, arguments)
