"""Arrays that a loop refills while its losses pile up for one `backward`."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import uses
from chainercompat.migration.queries.gradients import backward_calls
from chainercompat.migration.queries.places import same
from chainercompat.migration.queries.surroundings import (
    call_taking,
    callee,
    is_edited_in_place,
    loops_around,
)
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules.files import File

_SHARING_MEMORY = ("Variable", "asarray", "to_cpu")
_ERRORS = ("chainer.functions.mean_squared_error", "chainer.functions.huber_loss")
_CONVOLUTIONS = ("chainer.functions.convolution_2d", "chainer.links.Convolution2D.__call__")


def refilled_buffers(total: ast.AugAssign, file: File) -> list[ast.Name]:
    """Where the loop round `total` hands such an array to a function that reads it again."""
    loops = (it for it in file.ancestors(total) if isinstance(it, (ast.For, ast.While)))
    loop = next(loops, None) if file.may_be_variable(total.value) else None
    if loop is None or not _piles_up(total, loop, file):
        return []
    names = file.within(loop, ast.Name)
    refilled = {it.id for it in names if type(it.ctx) is ast.Load and is_edited_in_place(it, file)}
    refilled -= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    buffers = (it for it in names if it.id in refilled and file.may_be_a(it, "numpy.ndarray"))
    return [it for it in buffers if any(_reads_again(use, file) for use in _handovers(it, file))]


def _piles_up(total: ast.AugAssign, loop: ast.For | ast.While, file: File) -> bool:
    """Whether the sum is backpropagated, but not at every turn of the loop."""
    calls = [call for call, loss in backward_calls(file) if same(loss, total.target, file)]
    around = set(loops_around(total, file))
    return any(
        file.statement(call) not in loop.body
        and set(loops_around(call, file)) in (around, around - {loop})
        for call in calls
    )


def _handovers(buffer: ast.expr, file: File) -> list[ast.expr]:
    """The expressions that stand for the buffer's own memory."""
    while (call := call_taking(buffer, file)) and short_name(callee(call, file)) in _SHARING_MEMORY:
        buffer = call
    return uses(buffer, file)


def _reads_again(given: ast.expr, file: File) -> bool:
    """A model's last argument is taken for the goal of its loss, and the others for its inputs."""
    call = file.parent(given)
    if not isinstance(call, ast.Call) or given not in call.args:
        return False
    inner = [each for scope in file.facts.reachable([call]) for each in scope.calls]
    reached = {target for each in (call, *inner) for target in file.facts.reached(each)}
    is_goal = len(call.args) > 1 and given is call.args[-1]
    return not reached.isdisjoint(_ERRORS if is_goal else _CONVOLUTIONS)
