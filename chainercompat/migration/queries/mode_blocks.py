"""Finds the runs of statements that one `with chainer.using_config('train', ..)` can cover."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.queries.places import attribute_writes
from chainercompat.migration.queries.syntax import SUSPENDING, identifiers, is_repeatable, start_of
from chainercompat.migration.queries.training_mode import (
    Flag,
    flag_of,
    may_read_ambient_mode,
    obeying_calls,
    obeys_mode_unseen,
)
from chainercompat.migration.rules.files import Call, File

_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Delete)
_DEFERRED = (ast.Lambda, ast.GeneratorExp)


@dataclass
class ModeBlock:
    flag: Flag
    statements: list[ast.stmt]
    calls: list[Call]


def find_blocks(calls: list[Call], file: File) -> list[ModeBlock]:
    """`calls` are those that a block may relieve of their flag. Some may end up in no block."""
    if not calls or file.project.ask(obeys_mode_unseen):
        return []
    by_statement: dict[ast.stmt, list[Call]] = {}
    for call in sorted(calls, key=lambda call: start_of(call.node)):
        by_statement.setdefault(file.statement(call.node), []).append(call)
    blocks: list[ModeBlock] = []
    for statement, group in by_statement.items():
        flag = flag_of(group[0])
        if not all(flag_of(call).key == flag.key and _runs_at_once(call, file) for call in group):
            continue
        if not is_repeatable(flag.node) or not _can_cover(statement, flag, group, file):
            continue
        between = _bridge(blocks[-1], statement, flag, file) if blocks else None
        if between is None:
            blocks.append(ModeBlock(flag, [statement], group))
        else:
            blocks[-1].statements += [*between, statement]
            blocks[-1].calls += group
    return blocks


def is_coverable(statement: ast.stmt, file: File) -> bool:
    is_simple = isinstance(statement, _SIMPLE) and file.source.stands_alone(statement)
    return is_simple and not any(isinstance(node, SUSPENDING) for node in ast.walk(statement))


def _runs_at_once(call: Call, file: File) -> bool:
    """Whether the call runs within its statement, with a flag that is known beforehand."""
    flag = flag_of(call).node
    read = identifiers(flag)
    # As `options.train` would, in `F.dropout(x, train=options.train) if options else x`.
    may_raise = len(read - {receiver_at(call.node, file)}) > 1
    for ancestor in file.ancestors(call.node):
        if isinstance(ancestor, ast.stmt):
            break
        targets = [loop.target for loop in getattr(ancestor, "generators", ())]
        is_guarded = isinstance(ancestor, (ast.IfExp, ast.BoolOp)) and may_raise
        is_bound_within = any(read & identifiers(target, ast.Store) for target in targets)
        if isinstance(ancestor, _DEFERRED) or is_guarded or is_bound_within:
            return False
    return True


def _can_cover(statement: ast.stmt, flag: Flag, own: list[Call], file: File) -> bool:
    if not is_coverable(statement, file):
        return False
    relieved = {call.node for call in own}
    others = [node for node in file.within(statement, ast.Call) if node not in relieved]
    # A shim beside it keeps its flag, so the whole statement reads best with flags.
    if any(node in obeying_calls(file) for node in others) or may_read_ambient_mode(others, file):
        return False
    read = file.within(flag.node, ast.Attribute) if flag.node else ()
    risky = {home.scope(node) for each in read for node, home in attribute_writes(each.attr, file)}
    return not risky or risky.isdisjoint(file.facts.reachable(others))


def _bridge(block: ModeBlock, statement: ast.stmt, flag: Flag, file: File) -> list[ast.stmt] | None:
    """The statements between the block and this one, if the block can take them all in."""
    last = block.statements[-1]
    if block.flag.key != flag.key or file.parent(last) is not file.parent(statement):
        return None
    neighbours = file.module.block_of(statement)
    if neighbours is not file.module.block_of(last):
        return None
    between = neighbours[neighbours.index(last) + 1 : neighbours.index(statement)]
    read = identifiers(flag.node)
    if any(read & identifiers(each, (ast.Store, ast.Del)) for each in (last, *between)):
        return None
    return between if all(_can_cover(each, flag, [], file) for each in between) else None
