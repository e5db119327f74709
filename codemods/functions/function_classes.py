"""Replace calls of built-in Function objects, which Chainer 3 made uncallable.

An object that is called at once, or has no settings, becomes the lower-case function. One that is
kept, read (`pool.indexes`) or derived from becomes its namesake in `chainercompat.v1.functions`.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    shim,
)

from .._shared.function_classes import CLASSES, SHIMMED_CLASSES
from ._lower_case import as_function

rule = Rule(
    before="h = F.MaxPooling2D(3, 2, use_cudnn=False)(x)",
    after="h = F.max_pooling_2d(x, 3, stride=2)",
    applies=Applies.ALWAYS,
)

# The lower-case function no longer means the same. The class in `v1.functions` does.
_CHANGED = frozenset({"Ceil", "Clip", "ELU", "Floor", "LeakyReLU", "MatMul", "NormalizeL2"})


@rule.references(*CLASSES)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    if _is_pyramid_pooling_argument(node, file) or (file.chainer > 1 and file.target == 2):
        return
    has_changed = file.chainer == 1 and short_name(name) in _CHANGED and file.target > 2
    plain = as_function(node, name, file) if file.plain or not has_changed else None
    if plain and has_changed:
        yield Manual(
            node, f"`{short_name(name)}` is now a function that differs at some inputs", plain
        )
    elif plain:
        yield Fix(node, f"a `{short_name(name)}` object can no longer be called", plain)
    elif file.chainer == 1 and name in SHIMMED_CLASSES:
        if _is_compared_with_creators(node, file):
            yield Manual(node, f"a Variable's creator is no longer a v1 `{short_name(name)}`")
        message = f"`{short_name(name)}` is no longer a callable Function"
        yield Fix(node, message, Replace(node, Code("{}." + short_name(name), shim("functions"))))
    elif file.chainer == 1 and "chainer.FunctionNode" in api.release(file.target).lineage(name):
        yield Manual(
            node, f"`{short_name(name)}` is now a FunctionNode: use its `apply`, or a function"
        )


def _is_pyramid_pooling_argument(node: ast.expr, file: File) -> bool:
    calls = file.calls("chainer.functions.spatial_pyramid_pooling_2d")
    return any(call.get("pooling_class") is node for call in calls)


def _is_compared_with_creators(node: ast.expr, file: File) -> bool:
    is_made_or_derived = file.is_called(node) or isinstance(file.parent(node), ast.ClassDef)
    return not is_made_or_derived and bool(file.attributes("creator"))
