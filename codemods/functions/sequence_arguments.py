"""Give `concat` and `stack` a list where they were given an iterator or a Variable.

v1 unpacked any iterable. Chainer 3 refuses an iterator, and Chainer 7 a Variable.
"""

from chainercompat.migration.inference.kinds import VARIABLES
from chainercompat.migration.rules import Call, File, Fix, Ref, Results, Rule, call_of

rule = Rule(
    before="y = F.concat(map(F.relu, hs))",
    after="y = F.concat(list(map(F.relu, hs)))",
    changed_in=[3, 7],
)

_NAMES = ("concat", "stack", "hstack", "vstack", "dstack", "pad_sequence", "transpose_sequence")


@rule.calls(*(f"chainer.functions.{name}" for name in _NAMES))
def check(call: Call, file: File) -> Results:
    xs, given = call.get("xs"), call.values("xs")
    if xs is None:
        return
    may_be_iterator = any(value.is_a("builtins.iterator") for value in given)
    if given <= VARIABLES or (may_be_iterator and file.crosses(3)):
        listed = call_of(Ref("builtins.list"), xs)
        yield Fix(xs, "this must now be a sequence", call.set("xs", listed))
