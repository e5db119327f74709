"""Replace calls of built-in Function objects, which Chainer 3 made uncallable.

An object that is called at once, or has no settings, becomes the lower-case function. One that is
stored, has an attribute read (`pool.indexes`) or is subclassed needs the old class, which comes
from `v1.functions`, or from `v4.functions` and so on in a later project. A class that has only
moved out of `chainer.functions` is imported from its new place.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.moved_names import broken_references
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.queries.type_tests import is_function_of_the_graph
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
)

from .._shared.function_classes import (
    CLASSES,
    SHIMMED_CLASSES,
    is_callable_in,
    path_of,
    was_callable,
)
from ._lower_case import as_function

rule = Rule(
    before="h = F.MaxPooling2D(3, 2, use_cudnn=False)(x)",
    after="h = F.max_pooling_2d(x, 3, stride=2)",
    applies=Applies.ALWAYS,
)

# The lower-case function no longer means the same. The class in `v1.functions` does.
_CHANGED_IN = {
    "Ceil": 3,
    "Floor": 3,
    "MatMul": 3,
    "NormalizeL2": 3,
    "LeakyReLU": 5,
    "Clip": 6,
    "ELU": 6,
}
_FROM_V2_ON = [
    name
    for name in api.release(4).subclasses("chainer.FunctionNode")
    if name == f"chainer.functions.{short_name(name)}" and name not in CLASSES
]


@rule.references(*CLASSES, *_FROM_V2_ON)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    if _is_pyramid_pooling_argument(node, file) or (file.chainer > 1 and file.target == 2):
        return
    has_changed = short_name(name) in _CHANGED_IN and file.crosses(_CHANGED_IN[short_name(name)])
    plain = as_function(node, name, file) if file.plain or not has_changed else None
    if plain and has_changed:
        yield Manual(
            node, f"`{short_name(name)}` is now a function that differs at some inputs", plain
        )
    elif plain:
        yield Fix(node, f"a `{short_name(name)}` object can no longer be called", plain)
    elif not has_changed and (path := _same_class(name, file)):
        if any(node is broken for broken, _ in file.ask(broken_references)):
            yield Fix(node, f"`{short_name(name)}` is now `{path}`", Replace(node, Ref(path)))
    elif file.chainer < 6 and name in SHIMMED_CLASSES and not _is_derived_node(node, name, file):
        if _is_compared_with_creators(node, file) and not _is_reported_as_a_test(node, file):
            yield Manual(
                node, f"a Variable's creator is no longer a v{file.chainer} `{short_name(name)}`"
            )
        message = f"`{short_name(name)}` is no longer a callable Function"
        yield Fix(
            node, message, Replace(node, Code("{}." + short_name(name), file.shim("functions")))
        )
    elif was_callable(name, file) and "chainer.FunctionNode" in api.release(file.target).lineage(
        name
    ):
        yield Manual(
            node, f"`{short_name(name)}` is now a FunctionNode: use its `apply`, or a function"
        )


def _same_class(name: str, file: File) -> str | None:
    """Its path in the target, if it is used there as it was in a release after v1."""
    is_alike = is_callable_in(name, file.chainer) == is_callable_in(name, file.target)
    return path_of(name, file.target) if file.chainer > 1 and is_alike else None


def _is_derived_node(node: ast.expr, name: str, file: File) -> bool:
    """A subclass of a FunctionNode has methods that do not fit the shim, which is a Function."""
    return isinstance(file.parent(node), ast.ClassDef) and not was_callable(name, file)


def _is_pyramid_pooling_argument(node: ast.expr, file: File) -> bool:
    calls = file.calls("chainer.functions.spatial_pyramid_pooling_2d")
    return any(call.get("pooling_class") is node for call in calls)


def _is_compared_with_creators(node: ast.expr, file: File) -> bool:
    is_made_or_derived = file.is_called(node) or isinstance(file.parent(node), ast.ClassDef)
    return not is_made_or_derived and bool(file.attributes("creator"))


def _is_reported_as_a_test(node: ast.expr, file: File) -> bool:
    """`function-hooks` reports `isinstance(y.creator, ..)`, and one finding is enough."""
    test = file.parent(node)
    is_test = file.crosses(3) and is_call_of(test, file, "builtins.isinstance")
    return is_test and is_function_of_the_graph(test.args[0], file)
