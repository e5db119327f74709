"""Keep v1's constructor for an unknown link class that is given `wscale`.

`v1.counterpart` gives the shim of a stock class or function, and anything else as it is.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.namespaces import LOOK_ALIKE
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, call_of, shim

rule = Rule(
    before="layer = make_layer(3, 4, wscale=2)",
    after="layer = v1.counterpart(make_layer)(3, 4, wscale=2)",
)

_MESSAGE = "this may be something whose arguments, defaults or numbers have changed"


@rule.nodes(ast.keyword)
def check_unknown_callee(keyword: ast.keyword, file: File) -> Results:
    node = file.parent(keyword)
    if keyword.arg != "wscale" or not isinstance(node, ast.Call):
        return
    is_lookup = isinstance(node.func, ast.Call) and (
        _is_counterpart(node.func, file) or file.name_of(node.func.func) == "builtins.getattr"
    )
    is_library = any(isinstance(it, External) or it is LOOK_ALIKE for it in file.values(node.func))
    if None in file.facts.targets(node) and not is_lookup and not is_library:
        yield Fix(node, _MESSAGE, _wrapped(node.func))


def _wrapped(node: ast.expr) -> Replace:
    return Replace(node, call_of(shim("counterpart"), node))


def _is_counterpart(node: ast.AST, file: File) -> bool:
    return is_call_of(node, file, shim("counterpart").path)
