"""Copy a batch array that is refilled while losses pile up for one `backward`.

In v1 the convolutions and `mean_squared_error` kept what they needed when they ran. Now they read
their input again during `backward`, by when it holds a later batch. Other functions always did.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.buffers import refilled_buffers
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
    changed_in=[3],
)


@rule.nodes(ast.AugAssign)
def check(total: ast.AugAssign, file: File) -> Results:
    for buffer in refilled_buffers(total, file):
        message = "`backward` now reads this array again, after it has been refilled"
        yield Fix(buffer, message, Replace(buffer, Code("{}.copy()", buffer)))
