"""Which calls obey the training mode, and which mode each of them asks for.

Migrated code keeps one invariant: outside the blocks that we write, `chainer.config.train` is True.
That was v1's default, so a call without a flag needs no edit.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chainercompat.migration import api
from chainercompat.migration.editing.code import Part, negation
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.syntax import literal, method_name
from chainercompat.migration.rules.files import Call, File, Files

_V1 = api.release(1)
_TAKERS = [name for name in _V1.taking("train", "test") if "ropconnect" not in name]
FUNCTIONS = [name for name in _TAKERS if name.count(".") == 2 and name.islower()]
BATCH_NORMALIZATION = "chainer.links.BatchNormalization.__call__"
RECURRENT = [name for name in _TAKERS if ".NStep" in name and name.endswith(".__call__")]
# These had other defaults or a `train` attribute. Their v1 subclasses take v1's arguments.
MODELS = [
    name
    for name in _TAKERS
    if name.endswith((".__call__", ".extract")) and name not in (BATCH_NORMALIZATION, *RECURRENT)
]
_CALLED_IN_SIGHT = ("__init__", "__call__")


def with_shims(*names: str) -> list[str]:
    """Of functions, and of methods such as `chainer.links.LSTM.__call__`."""
    tails = (name.split(".")[-1:] if name.islower() else name.split(".")[-2:] for name in names)
    return [*names, *(".".join([api.SHIM_PACKAGE, *tail]) for tail in tails)]


OBEYING = frozenset(
    with_shims(*FUNCTIONS, BATCH_NORMALIZATION, *RECURRENT, *MODELS)
    + with_shims("chainer.links.StatefulZoneoutLSTM.__call__")
)
# Called on something unknown, these are still an array's, a list's or a Variable's methods.
_HARMLESS_METHODS = frozenset(
    {"append", "astype", "copy", "format", "get", "items", "keys", "max", "mean", "min", "ravel"}
    | {"reshape", "sum", "tolist", "transpose", "values", "array", "asarray", "zeros", "ones"}
)


class Flag(NamedTuple):
    """The value that `config.train` must have. Equal flags have the same `key`."""

    code: Part
    key: str
    node: ast.expr | None = None


TRAINING, TESTING = Flag("True", "True"), Flag("False", "False")


def parameter_of(call: Call) -> str:
    return "test" if call.signature and "test" in call.signature.keywords else "train"


def flag_of(call: Call) -> Flag:
    name = parameter_of(call)
    node = call.get(name)
    if node is None:
        default = call.signature.defaults.get(name) if call.signature else None
        return TESTING if default == str(name == "test") else TRAINING
    if isinstance(node, ast.Constant):
        return TRAINING if bool(node.value) == (name == "train") else TESTING
    code = node if name == "train" else negation(node)
    key = ast.unparse(code) if isinstance(code, ast.AST) else f"not {ast.unparse(node)}"
    return Flag(code, key, node)


def obeying_calls(file: File) -> dict[ast.Call, Call]:
    return file.ask(_obeying_calls)


def _obeying_calls(file: File) -> dict[ast.Call, Call]:
    return {call.node: call for call in file.calls(*OBEYING)}


def is_in_mode_block(node: ast.AST, file: File) -> bool:
    for ancestor in file.ancestors(node) if file.nodes(ast.withitem) else ():
        if ancestor in file.module.scopes:
            break
        if any(_sets_mode(item.context_expr, file) for item in getattr(ancestor, "items", ())):
            return True
    return False


def _sets_mode(context: ast.expr, file: File) -> bool:
    if not isinstance(context, ast.Call) or not context.args:
        return False
    is_config = (file.name_of(context.func) or "").endswith(".using_config")
    return is_config and literal(context.args[0]) == "train"


def calls_the_unknown(node: ast.Call, facts: Facts) -> bool:
    return None in facts.reached(node) and method_name(node) not in _HARMLESS_METHODS


def reads_ambient_mode(node: ast.Call, file: File) -> bool:
    """Whether this very call, leaving aside the project's functions, may look at `config.train`."""
    reached = file.facts.reached(node)
    if None in reached and calls_the_unknown(node, file.facts):
        return not is_in_mode_block(node, file)
    if OBEYING.isdisjoint(reached):
        return False
    call = obeying_calls(file).get(node)
    has_flag = call and parameter_of(call) in call and flag_of(call) is not TRAINING
    return not has_flag and not is_in_mode_block(node, file)


def may_read_ambient_mode(nodes: Iterable[ast.Call], file: File) -> bool:
    """The same for these calls and everything that they run."""
    readers = file.project.ask(_ambient_readers)
    return any(
        reads_ambient_mode(node, file) or not readers.isdisjoint(file.facts.reached(node))
        for node in nodes
    )


def _ambient_readers(project: Files) -> set[Scope]:
    """The project's functions during which the ambient mode may be read."""
    callers: dict[object, list[Scope]] = {}
    pending, reached = [], project.facts.flow.reached
    for file in project:
        for scope in file.module.scopes.values():
            for node in scope.calls:
                for target in reached.get(node, ()):
                    if type(target) is Scope:
                        if not is_in_mode_block(node, file):
                            callers.setdefault(target, []).append(scope)
                    elif (target is None or target in OBEYING) and reads_ambient_mode(node, file):
                        pending.append(scope)
    readers = set()
    while pending:
        if (scope := pending.pop()) not in readers:
            readers.add(scope)
            pending += callers.get(scope, ())
    return readers


def obeys_mode_unseen(project: Files) -> bool:
    """Whether a property, an operator or a generator leads to a call that has no flag."""
    flagless = {
        node for file in project for node in obeying_calls(file) if reads_ambient_mode(node, file)
    }
    unseen = [call for file in project for call in _unseen_calls(file)] if flagless else []
    further = [call for scope in project.facts.reachable(unseen) for call in scope.calls]
    return not flagless.isdisjoint(unseen + further)


def _unseen_calls(file: File) -> Iterator[ast.Call]:
    for scope in file.module.scopes.values():
        if _runs_unseen(scope, file):
            yield from scope.calls
    for generator in file.nodes(ast.GeneratorExp):
        if not isinstance(file.parent(generator), ast.Call):
            yield from file.within(generator, ast.Call)


def _runs_unseen(scope: Scope, file: File) -> bool:
    function, name = file.facts.function(scope), getattr(scope.node, "name", "")
    is_special = name.startswith("__") and name.endswith("__") and name not in _CALLED_IN_SIGHT
    return (
        scope.is_generator or is_special or (function is not None and function.role == "property")
    )


def links_that_lost_their_flag(project: Files) -> set[str]:
    links = [*RECURRENT, BATCH_NORMALIZATION] if project.options.plain else RECURRENT
    made = project.calls(*(name.removesuffix(".__call__") for name in links))
    return {"train" if "NStep" in call.name else "test" for call in made}
