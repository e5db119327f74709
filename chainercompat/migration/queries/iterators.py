"""What the project does with Chainer's iterators and triggers."""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.queries.definitions import lasting_uses
from chainercompat.migration.queries.surroundings import call_taking, loops_around
from chainercompat.migration.queries.syntax import is_constant, method_name
from chainercompat.migration.rules.files import Call, File, Files

SERIAL_ITERATOR = "chainer.iterators.SerialIterator"
_STOCK_ITERATORS = [
    f"chainer.iterators.{kind}Iterator" for kind in ("Serial", "Multiprocess", "Multithread")
]
_EVALUATORS = ("chainer.training.extensions.Evaluator", *api.shim_names("Evaluator"))
ITERATOR_STATE = ("epoch", "current_position", "is_new_epoch", "_order")


def is_one_plain_pass(call: Call, file: File) -> bool:
    is_one_pass = all(is_constant(call.get(name), False) for name in ("repeat", "shuffle"))
    if call.name != SERIAL_ITERATOR or not is_one_pass or file.project.ask(sets_any_position):
        return False
    if "dataset" in call and file.is_a(call["dataset"], "builtins.list"):
        return True
    # The stock converter makes the same arrays of a slice and of a list.
    evaluators = [each for each in file.calls(*_EVALUATORS) if _converts_as_usual(each)]
    uses = lasting_uses(call.node, file)
    return bool(uses) and set(uses) <= {each.get("iterator") for each in evaluators}


def _converts_as_usual(call: Call) -> bool:
    return call.is_direct and "converter" not in call and not call.is_opaque


def sets_position(node: ast.Attribute) -> bool:
    return node.attr == "_order" or isinstance(node.ctx, ast.Store)


def sets_any_position(project: Files) -> bool:
    found = project.attributes(*ITERATOR_STATE)
    return any(
        sets_position(node) and file.may_be_a(node.value, *_STOCK_ITERATORS) for file, node in found
    )


def has_one_user(node: ast.Call, file: File) -> bool:
    uses = lasting_uses(node, file)
    if len(uses) != 1 or (uses != [node] and loops_around(uses[0], file)):
        return False
    user = call_taking(uses[0], file)
    if user is None:
        return file.is_called(uses[0])
    is_chainers = all(str(each).startswith("chainer") for each in file.facts.targets(user))
    return is_chainers or method_name(user) == "extend"
