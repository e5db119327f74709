"""Keep Variables usable as dict keys and set members.

Chainer 3 made them unhashable. One call at the top of the file brings back hashing by identity,
which also serves the places where the dict or set is read.
"""

from __future__ import annotations

import ast
import itertools

from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.rules import Code, File, Fix, Insert, Results, Rule, call_of

rule = Rule(
    before="""
        import copy
        steps = {p: 0 for p in L.Linear(2, 3).params()}
    """,
    after="""
        import copy
        v1.hash_variables_by_identity()
        steps = {p: 0 for p in L.Linear(2, 3).params()}
    """,
    changed_in=[3],
)

_SHIM = "hash_variables_by_identity"


@rule.nodes(ast.Module)
def check(tree: ast.Module, file: File) -> Results:
    if file.calls(file.shim(_SHIM).path):
        return
    makers = file.calls("builtins.dict", "builtins.set", "builtins.frozenset", "collections.*")
    places: list[ast.expr] = [call.node for call in makers]
    for kind in (ast.Dict, ast.DictComp, ast.Set, ast.SetComp):
        places += file.nodes(kind)
    places = [node for node in places if _hashes_variables(node, file)]
    places += [node for node in file.nodes(ast.Subscript) if _looks_up_variable(node, file)]
    if places:
        first = min(places, key=lambda node: node.lineno)
        message = "Variables are no longer hashable: key on `id(variable)`"
        yield Fix(first, message, _after_imports(tree, first, call_of(file.shim(_SHIM))))


def _hashes_variables(node: ast.expr, file: File) -> bool:
    made = (v for v in file.values(node) if isinstance(v, Mapping) or v.is_a("builtins.set"))
    return not VARIABLES.isdisjoint(file.facts.elements(frozenset(made)))


def _looks_up_variable(node: ast.Subscript, file: File) -> bool:
    """A `defaultdict` gets its keys by being read."""
    tables = file.values(node.value)
    may_be_dict = UNKNOWN in tables or any(isinstance(table, Mapping) for table in tables)
    return may_be_dict and file.is_variable(node.slice)


def _after_imports(tree: ast.Module, use: ast.expr, code: Code) -> Insert:
    above = list(itertools.takewhile(lambda each: (each.end_lineno or 0) < use.lineno, tree.body))
    imports = [each for each in above if isinstance(each, (ast.Import, ast.ImportFrom))]
    if imports:
        return Insert(imports[-1], code)
    return Insert(tree.body[len(above)], code, before=True)
