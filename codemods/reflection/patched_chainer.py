"""Report a function or method of Chainer's that the program replaces.

Later Chainer often no longer goes through it: `F.relu` has no `backward_cpu`, a link's work is in
`forward`, and an optimizer's in its update rules. Nor do the shims see the replacement. A member
that the program only adds is left.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration import api
from chainercompat.migration.queries.syntax import literal, short_name
from chainercompat.migration.rules import Fallback, File, Manual, Results, Rule

rule = Rule(
    before="F.ReLU.backward_cpu = lambda self, x, gy: gy",
    after="F.ReLU.backward_cpu = lambda self, x, gy: gy",
    changed_in=range(2, 8),
)

# Where a replacement changes no number.
_HARMLESS = ("__repr__", "__str__", "check_type_forward", "to_cpu", "to_gpu")
_GPU_HELPERS = "chainer.cuda"


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for place, owner, name in _patches(file):
        stock = api.stock_name(owner)
        if name in _HARMLESS or stock == _GPU_HELPERS or not _is_code(stock, name, file):
            continue
        cure = "derive a class from it" if api.lineage(stock) else "call your own function"
        what = f"{short_name(stock)}.{name}"
        message = f"later Chainer may not call this replacement of `{what}`: {cure} instead"
        yield Fallback(Manual(place, message))


def _patches(file: File) -> Iterator[tuple[ast.AST, str, str]]:
    """The place, the library's module or class, and the name of the member."""
    for node in file.module.stored_attributes:
        yield node, file.name_of(node.value) or "", node.attr
    patchers = ("builtins.setattr", "mock.patch.object", "unittest.mock.patch.object")
    for call in file.calls(*patchers):
        for owner, name in zip(call.node.args, call.node.args[1:2]):
            yield call.node, file.name_of(owner) or "", literal(name) or ""
    for call in file.calls("mock.patch", "unittest.mock.patch"):
        for target in call.node.args[:1]:
            path, _, member = (literal(target) or "").rpartition(".")
            yield call.node, api.usual_name(path), member


def _is_code(owner: str, name: str, file: File) -> bool:
    release = api.release(file.chainer)
    if not owner.startswith("chainer"):
        return False
    member = release.resolve(f"{owner}.{name}")
    return release.has_method(owner, name) or bool(member and release.signature(member))
