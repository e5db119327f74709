"""Spell a Variable's `.data` as `.array`.

Chainer 3 added the name because NumPy arrays have a `.data` too, which is a memoryview. Only a
receiver that is known to be a Variable is renamed; `.data` works in every version.
"""

import ast

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.kinds import INPUT, NONE, NUMBERS, VARIABLES
from chainercompat.migration.queries.guards import is_tried
from chainercompat.migration.rules import File, Fix, Rename, Results, Rule

rule = Rule(
    before="total += float(F.sum(y).data)",
    after="total += float(F.sum(y).array)",
    cosmetic=True,
)


@rule.attributes("data")
def check(node: ast.Attribute, file: File) -> Results:
    # `loss = 0` before a loop makes no difference: a number has no `.data` either.
    owners = {
        v for v in file.values(node.value) - NUMBERS - NONE.alone if type(v) is not Collection
    }
    is_raw_array = file.plain and INPUT in owners
    is_renamed = file.target > 2 and owners and owners <= VARIABLES and not is_raw_array
    if is_renamed and not is_tried(node, file):  # There `.array` would read as a probe.
        yield Fix(node, "a Variable's `.data` is now `.array`", Rename(node, "array"))
