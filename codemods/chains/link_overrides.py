"""Give an override of a link's method the parameter that later Chainer passes to it.

A parent calls `params(include_uninit)` from Chainer 2, `copy(mode)` from 4 and
`copyparams(link, copy_persistent)` from 5.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Super
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import parameters_of
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import AddParameter, Edit, File, Fix, Manual, Results, Rule

rule = Rule(
    before="""
        class Net(chainer.Chain):
            def params(self):
                return super().params()
    """,
    after="""
        class Net(chainer.Chain):
            def params(self, include_uninit=True):
                return super().params(include_uninit=include_uninit)
    """,
    changed_in=[2, 4, 5],
)

# For each method: its number of parameters in v1, the new one, its default, and the release.
_NEW = {
    "params": (1, "include_uninit", "True", 2),
    "namedparams": (1, "include_uninit", "True", 2),
    "copy": (1, "mode", "'share'", 4),
    "copyparams": (2, "copy_persistent", "True", 5),
}


@rule.nodes(ast.FunctionDef)
def check(node: ast.FunctionDef, file: File) -> Results:
    if node.name not in (*_NEW, "__getattr__"):
        return
    scope = file.module.scopes[node]
    function = file.facts.function(scope)
    if not (function and is_method_of(scope, file, LINK)):
        return
    if node.name == "__getattr__":
        yield from _check_getattr(node) if file.crosses(2) else ()
        return
    count, name, default, since = _NEW[node.name]
    parameters = parameters_of(node)
    is_as_in_v1 = len(parameters) == len(node.args.args) == count and not node.args.defaults
    if not file.crosses(since) or not is_as_in_v1 or function.role != "method":
        return
    edits: list[Edit] = [AddParameter(node, name, default)]
    for call in file.calls("chainer.*"):
        is_namesake = short_name(call.name) == node.name and call.node in scope.calls
        owners = file.values(call.receiver) if is_namesake and call.receiver else ()
        if is_namesake and (call.takes_self or any(isinstance(it, Super) for it in owners)):
            edits.append(call.set(name, name))
    yield Fix(node, f"a parent link now passes `{name}` to `{node.name}`", *edits)


def _check_getattr(node: ast.FunctionDef) -> Results:
    if not any(isinstance(each, (ast.Raise, ast.If, ast.Try)) for each in ast.walk(node)):
        yield Manual(
            node,
            "`Link.__init__` and `init_scope` now look up attributes that do not exist yet, so "
            "this may never return; raise AttributeError until the link is built",
        )
