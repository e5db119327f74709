"""Replace calls of built-in Function objects, which Chainer 3 made uncallable.

An object that is called at once, or has no settings, becomes the lower-case function. One that is
kept, read (`pool.indexes`) or derived from becomes its namesake in `chainercompat.v1.functions`.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.analysis.values import UNKNOWN, Values, union
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Files,
    Fix,
    Manual,
    Part,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)
from chainercompat.migration.rules.nodes import short_name

from ._classes import CLASSES, SHIMMED_CLASSES, function_of

rule = Rule(
    before="h = F.MaxPooling2D(3, 2, use_cudnn=False)(x)",
    after="h = F.max_pooling_2d(x, 3, stride=2)",
    applies=Applies.ALWAYS,
)

# The lower-case function no longer means the same. The class in `v1.functions` does.
_CHANGED = frozenset({"Ceil", "Clip", "ELU", "Floor", "LeakyReLU", "MatMul", "NormalizeL2"})
_WITHOUT_EFFECT = ("use_cudnn", "deterministic", "ndim")


@rule.references(*CLASSES)
def check(node: ast.expr, file: File) -> Results:
    name = file.name_of(node) or ""
    if _is_pyramid_pooling_argument(node, file) or (not file.is_v1 and file.target == 2):
        return
    has_changed = file.is_v1 and short_name(name) in _CHANGED and file.target > 2
    plain = _as_function(node, name, file) if file.plain or not has_changed else None
    if plain and has_changed:
        yield Manual(
            node, f"`{short_name(name)}` is now a function that differs at some inputs", plain
        )
    elif plain:
        yield Fix(node, f"a `{short_name(name)}` object can no longer be called", plain)
    elif file.is_v1 and name in SHIMMED_CLASSES:
        if _is_compared_with_creators(node, file):
            yield Manual(node, f"a Variable's creator is no longer a v1 `{short_name(name)}`")
        message = f"`{short_name(name)}` is no longer a callable Function"
        yield Fix(node, message, Replace(node, Code("{}." + short_name(name), shim("functions"))))
    elif file.is_v1 and "chainer.FunctionNode" in api.release(file.target).lineage(name):
        yield Manual(
            node, f"`{short_name(name)}` is now a FunctionNode: use its `apply`, or a function"
        )


def _as_function(node: ast.expr, name: str, file: File) -> Replace | None:
    function, made = function_of(name), file.call_at(node)
    if function is None or made is None:
        return None
    if not file.is_v1 and made.is_positional("use_cudnn"):
        return None  # From 2.0 that slot holds something else.
    settings = _settings(made, function)
    if settings is None:
        return None
    if file.is_called(made.node):
        use = file.parent(made.node)
        inputs = _inputs(use, function)
        return None if inputs is None else Replace(use, _call(function, inputs, settings))
    if _takes_sequence(function) or not file.is_v1 or _is_inspected(made.node, file):
        return None
    # A kept Gaussian repeats its noise, and a function in a class body would become a method.
    if short_name(name) == "Gaussian" or file.scope(node).is_class:
        return None
    if not settings:
        return Replace(made.node, Ref(function))
    partial = call_of(Ref("functools.partial"), Ref(function), **settings)
    return Replace(made.node, partial) if file.plain else None


def _settings(made: Call, function: str) -> dict[str, Part] | None:
    """The function's keywords for the constructor's arguments; None if they do not fit."""
    signature = api.release(1).signature(function)
    ignored = (*_WITHOUT_EFFECT, "cover_all") if "average_pooling" in function else _WITHOUT_EFFECT
    settings: dict[str, Part] = {k: v for k, v in made.arguments.items() if k not in ignored}
    if made.is_opaque or signature is None or not signature.keywords.issuperset(settings):
        return None
    return {**settings, "force_tuple": "False"} if function.endswith("split_axis") else settings


def _takes_sequence(function: str) -> bool:
    signature = api.release(1).signature(function)
    return signature is not None and signature.positional[:1] == ("xs",)


def _inputs(use: ast.Call, function: str) -> list[Part] | None:
    if _takes_sequence(function):
        return [Code(f"[{', '.join(['{}'] * len(use.args))}]", *use.args)]
    return None if any(isinstance(each, ast.Starred) for each in use.args) else [*use.args]


def _call(function: str, inputs: list[Part], settings: dict[str, Part]) -> Code:
    """Settings that the function requires go by position, and the rest by keyword."""
    signature = api.release(1).signature(function)
    assert signature
    arguments, keywords = list(inputs), dict(settings)
    for parameter in signature.positional[len(inputs) :]:
        if parameter in signature.defaults or parameter not in keywords:
            break
        arguments.append(keywords.pop(parameter))
    return call_of(Ref(function), *arguments, **keywords)


def _is_inspected(made: ast.Call, file: File) -> bool:
    """Whether the program may do more with the object than call it."""
    inspected = file.project.ask(_inspected_values)
    return UNKNOWN in inspected or not inspected.isdisjoint(file.values(made))


def _inspected_values(project: Files) -> Values:
    found = []
    for file in project:
        for node in file.nodes(ast.Attribute):
            owners = file.values(node.value)
            found.append(owners if node.attr == "indexes" else owners - UNKNOWN.alone)
        tests = file.calls("builtins.isinstance", "builtins.type", "builtins.hasattr")
        found += [
            file.values(call.node.args[0]) - UNKNOWN.alone for call in tests if call.node.args
        ]
    return union(found)


def _is_pyramid_pooling_argument(node: ast.expr, file: File) -> bool:
    calls = file.calls("chainer.functions.spatial_pyramid_pooling_2d")
    return any(call.get("pooling_class") is node for call in calls)


def _is_compared_with_creators(node: ast.expr, file: File) -> bool:
    is_made_or_derived = file.is_called(node) or isinstance(file.parent(node), ast.ClassDef)
    return not is_made_or_derived and bool(file.attributes("creator"))
