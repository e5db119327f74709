"""Calls of `trainer.extend`, and the uses of `invoke_before_training` that plain code can say."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.syntax import is_constant, is_none, method_name
from chainercompat.migration.rules.files import Call, File, Files

FLAG = "invoke_before_training"
EXTEND = "chainer.training.Trainer.extend"


def as_extend(node: ast.AST, file: File) -> Call | None:
    """Also on a receiver that the analysis lost track of: callers check the arguments."""
    if isinstance(node, ast.Call) and method_name(node) == "extend":
        return Call(node, EXTEND, True, file)
    return None


def flagged_extends(file: File) -> list[Call]:
    calls = (as_extend(file.parent(node), file) for node in file.attributes("extend"))
    return [call for call in calls if call and FLAG in call]


def flagged_classes(file: File) -> list[ast.Assign]:
    statements = (file.parent(name) for name in file.names(FLAG) if type(name.ctx) is ast.Store)
    return [
        it for it in statements if type(it) is ast.Assign and type(file.parent(it)) is ast.ClassDef
    ]


def can_set_initialize(call: Call) -> bool:
    """Whether `extension.initialize = extension` can go before the call."""
    statement = call.file.parent(call.node)
    is_alone = isinstance(statement, ast.Expr) and call.file.source.stands_alone(statement)
    return (
        is_alone and is_constant(call[FLAG], True) and isinstance(call.get("extension"), ast.Name)
    )


def is_redundant(call: Call) -> bool:
    """Whether the flag turns off what a stock extension never did."""
    made = call.get("extension")
    name = call.file.name_of(made.func) if isinstance(made, ast.Call) else None
    is_stock = name and name.startswith("chainer.") and not name.endswith("Shift")
    return is_none(call[FLAG]) or (bool(is_stock) and is_constant(call[FLAG], False))


def can_define_initialize(node: ast.Assign, file: File) -> bool:
    is_free = not file.scope(node).binds("initialize") and file.source.stands_alone(node)
    return is_constant(node.value, True) and is_free and not file.project.has_attribute(FLAG)


def remaining_flags(project: Files) -> list[tuple[ast.AST, File]]:
    """The places that need a trainer which still knows the flag."""
    found: list[tuple[ast.AST, File]] = []
    for file in project:
        nodes: list[ast.AST] = [*file.attributes(FLAG)]
        calls = flagged_extends(file)
        nodes += [
            call.node for call in calls if not (can_set_initialize(call) or is_redundant(call))
        ]
        nodes += [node for node in flagged_classes(file) if _remains(node, file)]
        found += [(node, file) for node in nodes]
    return found


def _remains(node: ast.Assign, file: File) -> bool:
    if not is_constant(node.value, False):
        return not can_define_initialize(node, file)
    # False is the default, unless a base class of the project says otherwise.
    return any(file.name_of(base) is None for base in file.parent(node).bases)
