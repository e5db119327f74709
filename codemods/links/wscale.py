"""Turn `wscale=w` into an initializer.

v1 multiplied the initial weights by the square root of `w`, not by `w` as the upgrade guide says.
A positional `wscale` would now be read as `nobias`. Where `initialW` is known only at run time,
or the call hides its arguments, the link becomes a subclass with v1's constructor.
"""

from __future__ import annotations

import ast
import math

from chainercompat.migration.inference.kinds import ARRAYS, NUMBERS
from chainercompat.migration.queries.link_state import is_attribute_read
from chainercompat.migration.queries.syntax import is_none, is_repeatable
from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Manual,
    Part,
    Ref,
    Results,
    Rule,
    call_of,
)

from .._shared.link_classes import SCALED
from ._constructors import edit_or_swap

rule = Rule(
    before="fc = L.Linear(3, 4, wscale=0.25)",
    after="fc = L.Linear(3, 4, initialW=initializers.LeCunNormal(0.5))",
)
rule.symptom("scale", "`wscale=w` scaled by the square root, so it is `LeCunNormal(sqrt(w))`")
rule.symptom("parameters", "`wscale` was removed in 2.0, so positional arguments slide")

_MATH_SQRT = Ref("math.sqrt")
_LONGEST_FOLDED = 8  # In characters: `0.1` reads better than `sqrt(0.01)`, `0.316227..` does not.


def rewrite(call: Call) -> list[Edit] | None:
    if "wscale" not in call:
        return []
    if is_attribute_read(call, "wscale", "initialW") and not call.file.plain:
        return None
    wscale = call["wscale"]
    if _number(wscale) == 1:
        return [call.drop("wscale")]
    name = _initializer_of(call)
    is_maxout = call.name.endswith("Maxout")  # In Chainer 2 it takes nothing but an array.
    if call.may_hide(name) or (is_maxout and call.file.target == 2):
        return None
    if is_none(call.get(name)):
        edits: list[Edit] = [call.drop(name)] if name in call else []
        return [*edits, call.rename("wscale", name), call.set("wscale", _normal(wscale, call.file))]
    if call.values(name) <= ARRAYS | NUMBERS and not is_maxout:
        scaled = Code("{} * {}", call[name], _root(wscale, _MATH_SQRT))
        return [call.drop("wscale"), call.set(name, scaled)]
    return None


def approximate(call: Call) -> Results:
    name = _initializer_of(call)
    given = call.get(name)
    if "wscale" not in call or given is None or not is_repeatable(given):
        yield Manual(call.node, f"multiply `{name}` by the square root of `wscale`, which is gone")
        return
    either = Code("{} if {} is None else {}", _normal(call["wscale"], call.file), given, given)
    message = f"`wscale` no longer scales an `{name}` that is given"
    yield Manual(call.node, message, call.drop("wscale"), call.set(name, either))


def _initializer_of(call: Call) -> str:
    return "conv_init" if call.name.endswith("MLPConvolution2D") else "initialW"


def _normal(wscale: ast.expr, file: File) -> Code:
    """`HeNormal(s)` is `LeCunNormal(s * sqrt(2))`, and Chainer 2 has only the first."""
    number = _number(wscale)
    he_normal = Ref("chainer.initializers.HeNormal")
    if number == 2:
        return call_of(he_normal)
    uses_numpy_alone = file.references("numpy") and not file.references("math", "math.*")
    sqrt = Ref("numpy.sqrt") if uses_numpy_alone else _MATH_SQRT
    if file.target == 2:
        return call_of(he_normal, _root(number / 2 if number else Code("{} / 2.0", wscale), sqrt))
    return call_of(Ref("chainer.initializers.LeCunNormal"), _root(wscale, sqrt))


def _root(square: Part | float, sqrt: Ref) -> Part:
    number = square if isinstance(square, (int, float)) else _number(square)
    if number is not None and len(root := repr(math.sqrt(number))) <= _LONGEST_FOLDED:
        return root.removesuffix(".0")
    return call_of(sqrt, repr(square) if isinstance(square, (int, float)) else square)


def _number(node: Part) -> float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, (int, float)) else None


edit_or_swap(
    rule,
    SCALED,
    "`wscale` is gone; it scaled the weights by its square root",
    rewrite,
    approximate=approximate,
)
