"""Show v1's signatures to code that reads those of its layers.

Some v1 code inspects a layer's `__call__` to see whether it takes `test`. That argument went in
2.0, and from 5.0 the `__call__` of every built-in link takes `*args`, so the answer no longer tells
the layers apart.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.functions import is_method_of
from chainercompat.migration.queries.objects import defines, stock_class
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.rules import (
    Call,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="""
        import inspect
        layer = L.BatchNormalization(3)
        names = inspect.signature(layer.__call__).parameters
    """,
    after="""
        import inspect
        layer = L.BatchNormalization(3)
        names = inspect.signature(v1.inspectable(layer.__call__)).parameters
    """,
    changed_in=[2, 5],
)

_CHANGE = "a built-in link's `__call__` no longer names its arguments, and none takes `test`"
_CURE = "choose by the layer's class, and set `chainer.config.train`"


@rule.calls(
    "inspect.getargspec",
    "inspect.getfullargspec",
    "inspect.signature",
    "funcsigs.signature",
    uncertain=True,
)
def check_reader(call: Call, file: File) -> Results:
    for subject in call.node.args[:1]:
        yield from _check(subject, file)


@rule.attributes("__code__", "func_code", "__defaults__", "func_defaults")
def check_code(node: ast.Attribute, file: File) -> Results:
    subject = node.value
    if isinstance(subject, ast.Attribute) and subject.attr in ("__func__", "im_func"):
        subject = subject.value
    if isinstance(subject, ast.Attribute) and subject.attr == "__call__":
        yield from _check(subject, file)


def _check(subject: ast.expr, file: File) -> Results:
    if is_call_of(subject, file, file.shim("inspectable").path) or not _may_be_built_in(
        subject, file
    ):
        return
    if file.plain:
        yield Manual(subject, f"{_CHANGE}; {_CURE}")
    else:
        yield Fix(subject, _CHANGE, Replace(subject, call_of(file.shim("inspectable"), subject)))


def _may_be_built_in(subject: ast.expr, file: File) -> bool:
    """Any callable may be read, so an unknown one counts only by its `__call__`, or in a link."""
    is_method = isinstance(subject, ast.Attribute) and subject.attr == "__call__"
    values = file.values(
        subject.value if isinstance(subject, ast.Attribute) and is_method else subject
    )
    if UNKNOWN in values and (is_method or is_method_of(file.scope(subject), file, LINK)):
        return True
    return any(
        stock_class(value).startswith("chainer.links.") and not defines(value, "__call__")
        for value in values
    )
