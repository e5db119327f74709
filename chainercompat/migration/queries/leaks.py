"""The variables that Python 2 let outlive a list comprehension or an `except` clause."""

from __future__ import annotations

import ast

from chainercompat.migration.graphs import closure
from chainercompat.migration.queries.control_flow import ControlFlow
from chainercompat.migration.queries.definitions import is_update
from chainercompat.migration.queries.places import comprehension_of
from chainercompat.migration.queries.syntax import precedes
from chainercompat.migration.rules.files import File


def is_read_after(name: str, binder: ast.ListComp | ast.ExceptHandler, file: File) -> bool:
    """Whether the value that the binder leaves in this variable may be read outside it."""
    scope = file.scope(binder)
    names = [it for it in file.names(name) if file.scope(it) is scope]
    plain = [it for it in names if not comprehension_of(it, file)]
    outside = [it for it in plain if not file.contains(binder, it)]
    reads = [it for it in outside if isinstance(it.ctx, ast.Load) or is_update(it, file)]
    if not reads:
        return False
    flow = ControlFlow(scope.node)
    start = flow.step_of(binder)
    writes: list[ast.AST] = [it for it in outside if it not in reads]
    writes += [it for it in names if isinstance(comprehension_of(it, file), ast.ListComp)]
    writes += [it for it in file.within(scope.node, ast.ExceptHandler) if it.name == name]
    if any(flow.step_of(it) is start and precedes(binder, it) for it in reads):
        return True
    if any(flow.step_of(it) is start for it in outside if it not in reads):
        return False
    closed = set(map(flow.step_of, writes))
    last = (step for read in reads for step in flow.predecessors[flow.step_of(read)])
    return start in closure(last, lambda step: () if step in closed else flow.predecessors[step])
