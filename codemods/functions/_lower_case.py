"""Rewrites a built-in Function object as the lower-case function that does its work."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.function_objects import is_inspected
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import Call, Code, File, Part, Ref, Replace, call_of

from .._shared.function_classes import function_of, was_callable

_WITHOUT_EFFECT = ("use_cudnn", "deterministic", "ndim")


def as_function(node: ast.expr, name: str, file: File) -> Replace | None:
    function, made = function_of(name), file.call_at(node)
    if function is None or made is None:
        return None
    if file.chainer > 1 and made.is_positional("use_cudnn"):
        return None  # From 2.0 that slot holds something else.
    settings = _settings(made, function)
    if settings is None:
        return None
    if file.is_called(made.node):
        use = file.parent(made.node)
        inputs = _inputs(use, function)
        return None if inputs is None else Replace(use, _call(function, inputs, settings))
    if _takes_sequence(function) or not was_callable(name, file) or is_inspected(made.node, file):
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
