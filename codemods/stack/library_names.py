"""Respell what moved in the standard library, SciPy, scikit-learn and Pillow.

Among them are the abstract classes in `collections` (gone in Python 3.10), `time.clock` (3.8),
`unittest`'s old aliases (3.12) and `Image.ANTIALIAS` (Pillow 10).
"""

import ast

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.rules import Applies, File, Fix, Rename, Results, Rule

from ._moves import MOVES
from ._names import defined_functions, respell

rule = Rule(
    before="import time\nstart = time.clock()",
    after="import time\nstart = time.process_time()",
    applies=Applies.ALWAYS,
)

_ASSERTIONS = {
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertAlmostEquals": "assertAlmostEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "assertItemsEqual": "assertCountEqual",
    "assert_": "assertTrue",
}
_METHODS = {"isAlive": "is_alive", "getiterator": "iter", "readfp": "read_file", **_ASSERTIONS}


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    yield from respell(file, MOVES)


@rule.attributes(*_METHODS)
def method(node: ast.Attribute, file: File) -> Results:
    is_on_self = isinstance(node.value, ast.Name) and node.value.id == receiver_at(node, file)
    is_on_case = is_on_self or any(isinstance(it, Instance) for it in file.values(node.value))
    if not file.is_called(node) or (node.attr in _ASSERTIONS and not is_on_case):
        return
    if node.attr not in file.project.ask(defined_functions):
        new = _METHODS[node.attr]
        yield Fix(node, f"`{node.attr}` is now `{new}`", Rename(node, new))
