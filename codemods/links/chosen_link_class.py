"""Keep v1's behaviour for a link, function, initializer or hook that is chosen at run time.

`v1.counterpart` gives the shim of a stock class or function, and anything else as it is. It goes
round `getattr(L, name)`, and round an unknown callee that is given `wscale`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.externals import External
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import Call, File, Fix, Replace, Results, Rule, call_of, shim

rule = Rule(
    before="cell = getattr(L, kind)(3, 4)",
    after="cell = v1.counterpart(getattr(L, kind))(3, 4)",
)

_MESSAGE = "this may be something whose arguments, defaults or numbers have changed"
_PACKAGES = [f"chainer.{name}" for name in ("links", "functions", "initializers", "optimizer")]


@rule.calls("builtins.getattr")
def check_lookup(call: Call, file: File) -> Results:
    node = call.node
    if not node.args or file.name_of(node.args[0]) not in _PACKAGES:
        return
    if not _is_counterpart(file.parent(node), file):
        yield Fix(node, _MESSAGE, _wrapped(node))


@rule.nodes(ast.keyword)
def check_unknown_callee(keyword: ast.keyword, file: File) -> Results:
    node = file.parent(keyword)
    if keyword.arg != "wscale" or not isinstance(node, ast.Call):
        return
    is_lookup = isinstance(node.func, ast.Call) and (
        _is_counterpart(node.func, file) or file.name_of(node.func.func) == "builtins.getattr"
    )
    is_library = any(isinstance(value, External) for value in file.values(node.func))
    if None in file.facts.targets(node) and not is_lookup and not is_library:
        yield Fix(node, _MESSAGE, _wrapped(node.func))


def _wrapped(node: ast.expr) -> Replace:
    return Replace(node, call_of(shim("counterpart"), node))


def _is_counterpart(node: ast.AST, file: File) -> bool:
    return is_call_of(node, file, shim("counterpart").path)
