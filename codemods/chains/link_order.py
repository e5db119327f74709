"""Walk a link in the order of registration, where the order reaches the results.

`params()`, `links()`, `children()` and their named forms follow a set's order in Chainer 2 to 4,
and the alphabet from 5. A loop that only sums, looks up by name or treats each member alike keeps
the stock method. If the link is lazy, it gets `include_uninit=False`, because v1 did not list a
parameter before it had a value.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.definitions import Super
from chainercompat.migration.queries.links import has_lazy_links, link_method_call
from chainercompat.migration.queries.member_order import WALKS, ordered_links, walk_needs_order
from chainercompat.migration.queries.objects import may_share
from chainercompat.migration.queries.syntax import keyword_arguments
from chainercompat.migration.rules import (
    Code,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        model = chainer.Chain(word=L.EmbedID(5, 3), out=L.Linear(3, 2))
        flat = np.concatenate([p.grad.ravel() for p in model.params()])
    """,
    after="""
        model = chainer.Chain(word=L.EmbedID(5, 3), out=L.Linear(3, 2))
        flat = np.concatenate([p.grad.ravel() for p in v1.params(model)])
    """,
    changed_in=[2, 5],
)
rule.symptom(
    "initial",
    "`params()`, `links()` and `children()` followed registration in v1, and are now sorted",
    arises_at_finding=True,
    changed_in=[2],
)

_CHANGE = "no longer follows the order of registration, and the order matters here"


@rule.only(2)
@rule.attributes(*WALKS)
def check(method: ast.Attribute, file: File) -> Results:
    call = link_method_call(method, file)
    lists_params = method.attr.endswith("params")
    if call is None:
        yield from _check_super(method, file)
        return
    if (call.args or call.keywords) and not method.attr.endswith("links"):
        return
    if walk_needs_order(method, file):
        keywords = keyword_arguments(call)
        walk = call_of(shim(method.attr), method.value, *call.args, **keywords)
        yield Fix(call, f"`{method.attr}()` {_CHANGE}", Replace(call, walk))
    elif lists_params and file.project.ask(has_lazy_links):
        filled = Code("{}(include_uninit=False)", method)
        yield Fix(call, "v1 did not list a parameter that had no value yet", Replace(call, filled))


@rule.attributes(*WALKS)
def check_set_order(method: ast.Attribute, file: File) -> Results:
    """On Python 3 a set's order varies between runs, so it has no numbers to keep."""
    is_fixed_order = file.is_python2 and not file.crosses(2)
    if is_fixed_order and link_method_call(method, file) and walk_needs_order(method, file):
        yield Manual(method, f"`{method.attr}()` followed a set's order, and is now sorted by name")


def _check_super(method: ast.Attribute, file: File) -> Results:
    values = file.values(method.value)
    links = frozenset(value.cls.instance for value in values if isinstance(value, Super))
    if may_share(links, file.project.ask(ordered_links)):
        yield Manual(method, f"the inherited `{method.attr}()` {_CHANGE}; sort what it gives")
