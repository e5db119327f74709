"""Name the pooling of `spatial_pyramid_pooling_2d` with a string.

Chainer 5 replaced the `pooling_class` argument. Max pooling was the only one that worked.
"""

from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.kinds import Text
from chainercompat.migration.rules import Applies, Call, Edit, File, Fix, Quoted, Results, Rule

rule = Rule(
    before="y = F.spatial_pyramid_pooling_2d(x, 3, F.MaxPooling2D)",
    after="y = F.spatial_pyramid_pooling_2d(x, 3, 'max')",
    applies=Applies.ALWAYS,
)


@rule.calls("chainer.functions.spatial_pyramid_pooling_2d")
def check(call: Call, file: File) -> Results:
    given = call.values("pooling_class")
    is_class = any(isinstance(it, External) and it.name.endswith("MaxPooling2D") for it in given)
    may_be_class = file.crosses(5) and given and not any(isinstance(value, Text) for value in given)
    if file.target > 2 and (is_class or may_be_class):
        edits: list[Edit] = [call.set("pooling_class", Quoted("max"))]
        if not call.is_positional("pooling_class"):
            edits.append(call.rename("pooling_class", "pooling"))
        yield Fix(call.node, "the pooling is now named by a string", *edits)
