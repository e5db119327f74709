"""Keep `hasattr` false for a member that later Chainer adds.

Programs used `hasattr(link, 'forward')` to pick out their own links, but it is now true of every
built-in link too. The same goes for a Variable's `array` and an optimizer's `hyperparam`. `has_own`
and `get_own` ignore the members that Chainer supplies. A `try` that asks the same question is
reported.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.guards import is_tried
from chainercompat.migration.queries.members import owners_of_reserved
from chainercompat.migration.queries.syntax import literal, short_name
from chainercompat.migration.rules import (
    Call,
    File,
    Fix,
    Manual,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="is_mine = hasattr(L.Linear(3, 4), 'forward')",
    after="is_mine = chainercompat.has_own(L.Linear(3, 4), 'forward')",
    changed_in=range(2, 8),
)

# The tables of the releases hold methods only. Each property has the release that brought it.
_PROPERTIES = {
    "chainer.Link": {"update_enabled": 2, "within_init_scope": 2, "device": 6},
    "chainer.links.BatchNormalization": {"gamma": 4, "beta": 4},  # None if they are turned off.
    "chainer.Variable": {"node": 2, "requires_grad": 2, "array": 3, "grad_var": 3, "xp": 4},
    "chainer.Optimizer": {"eta": 4, "amsgrad": 4, "weight_decay_rate": 4},
}
_SHIMS = {"hasattr": "chainercompat.has_own", "getattr": "chainercompat.get_own"}
# What else a value of which nothing is known could be asked for is too often its own.
_TELLING = ("forward",)


@rule.calls("builtins.hasattr", "builtins.getattr")
def check(call: Call, file: File) -> Results:
    function, arguments = short_name(call.name), call.node.args
    if len(arguments) != (2 if function == "hasattr" else 3) or not (name := literal(arguments[1])):
        return
    if (function, name) == ("getattr", "array"):
        return  # It asks for the data, which any release gives under one name or the other.
    values = file.values(arguments[0])
    if file.name_of(arguments[0]) or values <= file.project.ask(owners_of_reserved).get(
        name, set()
    ):
        return
    classes = {cls for cls in _classes_that_gained(name, file) if file.may_be_a(arguments[0], cls)}
    is_known = any(value.is_a(*classes) for value in values - {UNKNOWN})
    if is_known or (classes and name in _TELLING):
        edit = Replace(call.node.func, Ref(_SHIMS[function]))
        yield Fix(call.node, f"later Chainer gives such an object a `{name}` of its own", edit)


@rule.only(2)
@rule.calls("builtins.hasattr")
def check_lost(call: Call, file: File) -> Results:
    """The reverse: of the things that a program passes round, only a Variable had `volatile`."""
    for thing, name in zip(call.node.args, call.node.args[1:]):
        if literal(name) == "volatile" and not VARIABLES.isdisjoint(file.values(thing)):
            test = call_of(Ref("builtins.isinstance"), thing, Ref("chainer.Variable"))
            yield Fix(call.node, "a Variable no longer has `volatile`", Replace(call.node, test))


@rule.attributes(*_TELLING, *(name for names in _PROPERTIES.values() for name in names))
def check_tried(node: ast.Attribute, file: File) -> Results:
    if not isinstance(node.ctx, ast.Load) or not is_tried(node, file):
        return
    values = file.values(node.value) - file.project.ask(owners_of_reserved).get(node.attr, set())
    if any(value.is_a(*_classes_that_gained(node.attr, file)) for value in values - {UNKNOWN}):
        message = f"`{node.attr}` exists now, so the `except` no longer runs"
        yield Manual(node, f"{message}: see that this branch computes the same")


def _classes_that_gained(name: str, file: File) -> list[str]:
    old, new = api.release(file.chainer), api.release(file.target)
    # The shims deny whatever Chainer supplies, so no class of that kind may have had the name.
    kinds = (old.subclasses(base) for base in _PROPERTIES)
    lacking = (kin for kin in kinds if not any(old.has_method(cls, name) for cls in kin))
    by_method = [cls for kin in lacking for cls in kin if new.has_method(cls, name)]
    by_property = [cls for cls, since in _PROPERTIES.items() if file.crosses(since.get(name, 0))]
    return by_method + by_property
