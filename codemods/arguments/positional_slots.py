"""Name the positional arguments whose slots mean something else now.

`L.ConvolutionND(3, 1, 2, 2, 1, 0, initializer)` would read the initializer as `nobias`, and
`F.batch_normalization` takes `eps` and the running statistics by keyword only.
"""

from chainercompat.migration import api
from chainercompat.migration.rules import Call, File, Fix, Results, Rule

rule = Rule(
    before="y = F.batch_normalization(x, gamma, beta, 1e-3)",
    after="y = F.batch_normalization(x, gamma, beta, eps=1e-3)",
)

# Other rules take these out, which names the arguments after them.
_REMOVED = frozenset(
    {"use_cudnn", "deterministic", "wscale", "bias", "train", "test", "volatile"}
    | {"invoke_before_training", "trigger"}
)


@rule.calls("chainer.*")
def check(call: Call, file: File) -> Results:
    target = api.release(file.target)
    later = target.signature(target.resolve(call.name) or call.name)
    slots = call.slots[call.takes_self :]
    if later is None or not later.positional or len(call.slots) < len(call.node.args):
        return
    for index, name in enumerate(slots):
        is_beyond = index >= len(later.positional)
        has_moved = is_beyond or later.positional[index] != name
        if has_moved and name in _REMOVED:
            return
        if has_moved and (name in later.keywords or (is_beyond and later.takes_any_keyword)):
            yield Fix(call.node, f"`{name}` is no longer in this position", call.rename(name))
            return
