"""Sorts `volatile` flags into those that a block can say and those that must travel."""

from __future__ import annotations

import ast
import enum
from dataclasses import dataclass, field

from chainercompat.migration import api
from chainercompat.migration.inference.kinds import BOOL
from chainercompat.migration.queries.confinement import (
    computed_with,
    is_confined,
    variables_assigned,
)
from chainercompat.migration.queries.syntax import (
    identifiers,
    is_repeatable,
    method_name,
    short_name,
    start_of,
)
from chainercompat.migration.rules.files import Call, File, Files

VARIABLE = "chainer.Variable"
_SHIMS = tuple(f"{api.SHIM_PACKAGE}.{name}" for name in ("Variable", "no_backprop_mode"))
_ACCESSORS = tuple(f"{api.SHIM_PACKAGE}.{name}" for name in ("volatile_of", "set_volatile"))


class Volatile(enum.Enum):
    OFF = enum.auto()
    ON = enum.auto()
    AUTO = enum.auto()
    COPIED = enum.auto()  # `volatile=x.volatile`
    BOOLEAN = enum.auto()
    UNKNOWN = enum.auto()


_SPELLINGS = {True: Volatile.ON, False: Volatile.OFF, None: Volatile.AUTO}
_SPELLINGS_BY_NAME = {kind.name: kind for kind in _SPELLINGS.values()}


def volatility_of(flag: ast.expr, file: File) -> Volatile:
    if isinstance(flag, ast.Constant):
        named = _SPELLINGS_BY_NAME.get(str(flag.value).upper())
        return named or _SPELLINGS.get(flag.value, Volatile.UNKNOWN)  # type: ignore[arg-type]
    if (name := file.name_of(flag) or "").startswith("chainer"):
        return _SPELLINGS_BY_NAME.get(short_name(name), Volatile.UNKNOWN)
    if isinstance(flag, ast.Attribute) and is_variables_flag(flag, file):
        return Volatile.COPIED
    return Volatile.BOOLEAN if file.values(flag) == BOOL.alone else Volatile.UNKNOWN


def is_variables_flag(node: ast.Attribute, file: File) -> bool:
    return node.attr == "volatile" and file.may_be_variable(node.value)


def flagged_variables(file: File) -> list[Call]:
    calls = (
        call for call in file.calls(VARIABLE) if "volatile" in call or call.may_hide("volatile")
    )
    return sorted(calls, key=lambda call: start_of(call.node))


def is_only_copied(node: ast.Attribute, file: File) -> bool:
    """Whether `x.volatile` is just the flag of a new Variable."""
    return node in file.ask(flag_arguments)


def flag_arguments(file: File) -> set[ast.expr | None]:
    return {call.get("volatile") for call in flagged_variables(file)}


@dataclass
class VolatileBlock:
    flag: ast.expr
    statements: list[ast.stmt]
    calls: list[Call]


@dataclass
class Plan:
    blocks: dict[File, list[VolatileBlock]] = field(default_factory=dict)
    is_carried: bool = False  # Some Variable carries its flag at run time, so copies must too.
    auto_differs: bool = False  # 'auto' cannot be taken for 'off'.


def volatile_plan(project: Files) -> Plan:
    files = [file for file in project if file.chainer == 1]
    is_observed = _is_observed_by_shim(project)
    is_observed |= any(
        is_variables_flag(node, file) and not is_only_copied(node, file)
        for file in files
        for node in file.attributes("volatile")
    )
    made = Plan(is_carried=is_observed or bool(project.calls(*_SHIMS)))
    made.auto_differs = is_observed or bool(project.calls(_SHIMS[1]))
    for file in files:
        sources = [call for call in flagged_variables(file) if _may_be_on(call, file)]
        blocks = [] if is_observed and not file.plain else _blocks(sources, file)
        made.blocks[file] = blocks
        made.is_carried |= sum(len(block.calls) for block in blocks) < len(sources)
        made.auto_differs |= any(
            spares_default_variables(c, file) for c in no_backprop_blocks(file)
        )
    return made


def _is_observed_by_shim(project: Files) -> bool:
    copies = {call.get("volatile") for call in project.calls(_SHIMS[0])}
    return any(call.node not in copies for call in project.calls(*_ACCESSORS))


def no_backprop_blocks(file: File) -> list[Call]:
    return file.calls("chainer.no_backprop_mode")


def spares_default_variables(call: Call, file: File) -> bool:
    """Whether it matters that v1's `no_backprop_mode` let 'off' Variables build a graph."""
    statement = file.statement(call.node)
    if isinstance(statement, ast.With) and is_confined(statement.body, file):
        return False
    return file.project.ask(_makes_default_variables)


def _makes_default_variables(project: Files) -> bool:
    return any(
        "volatile" not in call or volatility_of(call["volatile"], call.file) is not Volatile.ON
        for call in project.calls(VARIABLE, _SHIMS[0])
    )


def _may_be_on(call: Call, file: File) -> bool:
    kind = volatility_of(call["volatile"], file) if "volatile" in call else Volatile.UNKNOWN
    return kind in (Volatile.ON, Volatile.BOOLEAN, Volatile.UNKNOWN)


def _blocks(sources: list[Call], file: File) -> list[VolatileBlock]:
    by_statement: dict[ast.stmt, list[Call]] = {}
    for call in sources:
        by_statement.setdefault(file.statement(call.node), []).append(call)
    blocks = []
    while by_statement:
        first = next(iter(by_statement))
        block = _block_from(first, by_statement, file)
        for call in block.calls if block else by_statement[first]:
            by_statement.pop(file.statement(call.node), None)
        blocks += [block] if block else []
    return blocks


def _block_from(
    first: ast.stmt, sources: dict[ast.stmt, list[Call]], file: File
) -> VolatileBlock | None:
    """From a statement that makes a volatile Variable to the last that computes with it."""
    flag = sources[first][0].get("volatile")
    if flag is None or volatility_of(flag, file) is Volatile.UNKNOWN or not is_repeatable(flag):
        return None
    neighbours = file.module.block_of(first)
    following = neighbours[neighbours.index(first) :]
    volatile: set[str] = set()
    end = 0
    for index, statement in enumerate(following):
        is_source = statement in sources and all(_has(flag, call) for call in sources[statement])
        if is_source and index > end > 1 and is_confined(following[:end], file):
            break
        assigned = variables_assigned(statement, file)
        if (is_source and (index == 0 or volatile)) or _goes_on(statement, volatile, file):
            volatile |= assigned
            end = index + 1
        elif assigned or index == 0:
            break
    statements = following[:end]
    calls = [call for each in statements for call in sources.get(each, ())]
    is_steady = not any(identifiers(flag) & identifiers(each, ast.Store) for each in statements)
    if not (calls and is_steady and all(_has(flag, call) for call in calls)):
        return None
    is_boolean = volatility_of(flag, file) is Volatile.BOOLEAN
    if all(map(file.source.stands_alone, statements)) and is_confined(statements, file, is_boolean):
        return VolatileBlock(flag, statements, calls)
    return None


def _goes_on(statement: ast.stmt, volatile: set[str], file: File) -> bool:
    """`if train: loss.backward()` is no part of the forward pass."""
    attributes = (node.attr for node in file.within(statement, ast.Attribute))
    return "backward" not in attributes and computed_with(statement, volatile, file)


def _has(flag: ast.expr, call: Call) -> bool:
    other = call.get("volatile")
    # What a subclass's `__init__` sets up outlives any block.
    if other is None or method_name(call.node) == "__init__":
        return False
    both_on = volatility_of(flag, call.file) is volatility_of(other, call.file) is Volatile.ON
    return both_on or ast.dump(other) == ast.dump(flag)
