"""Give `Constant` an array where it was given a list.

Later Chainer takes only a number or an array.
"""

from chainercompat.migration.rules import Call, File, Fix, Ref, Results, Rule, call_of

rule = Rule(
    before="init = initializers.Constant([1, 2])",
    after="init = initializers.Constant(np.array([1, 2]))",
    changed_in=[2, 3, 4, 5, 6, 7],
)


@rule.calls("chainer.initializers.Constant")
def check(call: Call, file: File) -> Results:
    if any(value.is_a("builtins.list", "builtins.tuple") for value in call.values("fill_value")):
        array = call_of(Ref("numpy.array"), call["fill_value"])
        yield Fix(call.node, "`Constant` no longer takes a list", call.set("fill_value", array))
