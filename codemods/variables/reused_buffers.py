"""Copy a batch array that is refilled while losses pile up for one `backward`.

In v1 the convolutions and `mean_squared_error` kept what they needed when they ran. Now they read
their input again during `backward`, by when it holds a later batch. Other functions always did.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.queries.gradients import backward_calls
from chainercompat.migration.queries.surroundings import is_edited_in_place, loops_around
from chainercompat.migration.queries.syntax import called_name
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule

rule = Rule(
    before="""
        loss, goal = 0, np.zeros((1, 2), 'f')
        for frame in frames:
            goal[0] = frame
            loss += F.mean_squared_error(y, goal)
        loss.backward()
    """,
    after="""
        loss, goal = 0, np.zeros((1, 2), 'f')
        for frame in frames:
            goal[0] = frame
            loss += F.mean_squared_error(y, goal.copy())
        loss.backward()
    """,
)

_SHARING_MEMORY = ("Variable", "asarray", "to_cpu")
_ERRORS = ("chainer.functions.mean_squared_error", "chainer.functions.huber_loss")
_CONVOLUTIONS = ("chainer.functions.convolution_2d", "chainer.links.Convolution2D.__call__")


@rule.nodes(ast.AugAssign)
def check(total: ast.AugAssign, file: File) -> Results:
    if file.target == 2 or not file.may_be_variable(total.value):
        return
    loop = next((it for it in file.ancestors(total) if isinstance(it, (ast.For, ast.While))), None)
    if loop is None or not _piles_up(total, loop, file):
        return
    names = file.within(loop, ast.Name)
    refilled = {it.id for it in names if type(it.ctx) is ast.Load and is_edited_in_place(it, file)}
    refilled -= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    buffers = (it for it in names if it.id in refilled and file.may_be_a(it, "numpy.ndarray"))
    for buffer in buffers:
        if any(_reads_again(use, file) for use in _handovers(buffer, names, file)):
            message = "`backward` now reads this array again, after it has been refilled"
            yield Fix(buffer, message, Replace(buffer, Code("{}.copy()", buffer)))


def _piles_up(total: ast.AugAssign, loop: ast.For | ast.While, file: File) -> bool:
    """Whether the sum is backpropagated, but not at every turn of the loop."""
    name = ast.unparse(total.target)
    calls = [call for call, loss in backward_calls(file) if ast.unparse(loss) == name]
    around = set(loops_around(total, file))
    return any(
        file.statement(call) not in loop.body
        and set(loops_around(call, file)) in (around, around - {loop})
        for call in calls
    )


def _handovers(buffer: ast.expr, names: list[ast.Name], file: File) -> Iterator[ast.expr]:
    """The expressions in the loop that stand for the buffer's own memory."""
    while isinstance(parent := file.parent(buffer), ast.Call):
        if called_name(parent) not in _SHARING_MEMORY:
            break
        buffer = parent
    if isinstance(parent, ast.Assign) and isinstance(alias := parent.targets[0], ast.Name):
        yield from (name for name in names if name.id == alias.id)
    else:
        yield buffer


def _reads_again(given: ast.expr, file: File) -> bool:
    """A model's last argument is taken for the goal of its loss, and the others for its inputs."""
    call = file.parent(given)
    if not isinstance(call, ast.Call) or given not in call.args:
        return False
    inner = [each for scope in file.facts.reachable([call]) for each in scope.calls]
    reached = {target for each in (call, *inner) for target in file.facts.reached(each)}
    is_goal = len(call.args) > 1 and given is call.args[-1]
    return not reached.isdisjoint(_ERRORS if is_goal else _CONVOLUTIONS)
