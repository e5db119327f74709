"""Replace the helpers that `chainer.cuda` lost.

Chainer 2 removed `cuda.empty`, `zeros`, `ones`, `full` and their `_like` forms. They defaulted to
float32 where CuPy defaults to float64, so the dtype is spelled out. `cuda.init(device)` only
checked that CUDA was there.
"""

from chainercompat.migration.rules import (
    Call,
    Code,
    Edit,
    File,
    Fix,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
)
from chainercompat.migration.rules.nodes import short_name

rule = Rule(
    before="h = chainer.cuda.zeros((2, 3))",
    after="h = chainer.cuda.cupy.zeros((2, 3), dtype='float32')",
)

_MAKERS = [
    f"chainer.cuda.{fill}{like}"
    for fill in ("empty", "zeros", "ones", "full")
    for like in ("", "_like")
]


@rule.calls(*_MAKERS)
def check(call: Call, file: File) -> Results:
    name = short_name(call.name)
    if not call.is_by_name or call.is_opaque:
        return
    edits: list[Edit] = [Replace(call.node.func, Code(f"{{}}.{name}", Ref("chainer.cuda.cupy")))]
    if "stream" in call:
        edits.append(call.drop("stream"))
    if "array" in call and not call.is_positional("array"):
        edits.append(call.rename("array", "a"))
    if not name.endswith("_like") and "dtype" not in call:
        edits.append(call.set("dtype", Quoted("float32")))
    yield Fix(call.node, f"`cuda.{name}` is gone", *edits)


@rule.calls("chainer.cuda.init")
def check_init(call: Call, file: File) -> Results:
    """`moved-names` respells the function itself."""
    if "arg" in call:
        yield Fix(call.node, "the argument was ignored", call.drop("arg"))
